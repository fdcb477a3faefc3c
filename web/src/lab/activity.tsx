import { Absent, Panel } from "../ui/parts";
import { lab } from "./client";
import { inPlainWords, timeOfDay, Who } from "./labels";

export function ActivityPanel() {
  const activity = lab.about.value?.activity ?? [];
  return (
    <Panel name="log" title="Who did what" aside="newest first">
      {activity.length ? (
        <ol class="scroller log" tabIndex={0} aria-live="polite">
          {activity.toReversed().map(({ index, time, actor, summary }) => (
            <li key={index}>
              <Who actor={actor} />
              <span>{inPlainWords(summary)}</span>
              <time dateTime={time}>{timeOfDay(time)}</time>
            </li>
          ))}
        </ol>
      ) : (
        <Absent>Every step, yours or an agent's, will be listed here.</Absent>
      )}
    </Panel>
  );
}
