import { scaleLinear } from "d3-scale";
import { area, line } from "d3-shape";
import type { ArmResult, StudyResults } from "../api/types";
import { Panel } from "../ui/parts";
import { calls, ends } from "./format";

const [WIDTH, HEIGHT, LEFT, BELOW, EDGE] = [260, 150, 18, 18, 8];
const MOST_LABELS = 6;
type Point = Record<"at" | "mean" | "low" | "high", number>;

function Curve({ arm, results }: { arm: ArmResult; results: StudyResults }) {
  const allowed = results.share.calls;
  const x = scaleLinear([0, results.train_tasks + 1], [LEFT, WIDTH - EDGE]);
  const y = scaleLinear([1, Math.max(allowed, 2)], [HEIGHT - BELOW, EDGE]);
  const points = arm.learning_curve.map((point) => {
    const [low = point.mean_calls, high = point.mean_calls] = ends(point.interval);
    const { first_position: first, last_position: last } = point;
    const label = first === last ? `${first}` : `${first}–${last}`;
    return { at: x((first + last) / 2), mean: point.mean_calls, low, high, label };
  });
  const band = area<Point>(
    ({ at }) => at,
    ({ low }) => y(low),
    ({ high }) => y(high),
  );
  const course = line<Point>(
    ({ at }) => at,
    ({ mean }) => y(mean),
  );
  const said = `${arm.name}, mean calls by block: ${points.map((point) => calls(point.mean)).join(", ")}`;
  return (
    <figure>
      <figcaption>{arm.name}</figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={said}>
        {Array.from({ length: allowed }, (_, index) => index + 1).map((level) => (
          <g key={level}>
            <line class="rule" x1={LEFT} x2={WIDTH - EDGE} y1={y(level)} y2={y(level)} />
            <text x={LEFT - 6} y={y(level) + 3} text-anchor="end">
              {level}
            </text>
          </g>
        ))}
        <path class="band" d={band(points) ?? ""} />
        <path class="course" d={course(points) ?? ""} />
        {points.map((point) => (
          <circle key={point.at} cx={point.at} cy={y(point.mean)} r="2.5" />
        ))}
        {points.map(
          ({ at, label }, index) =>
            index % Math.ceil(points.length / MOST_LABELS) === 0 && (
              <text key={at} class="block" x={at} y={HEIGHT - 3} text-anchor="middle">
                {label}
              </text>
            ),
        )}
      </svg>
    </figure>
  );
}

export function Curves({ results }: { results: StudyResults }) {
  const learners = results.arms.filter((arm) => arm.learning_curve.length > 0);
  if (learners.length === 0) return null;
  return (
    <Panel
      name="curves"
      title="Learning curves"
      aside="calls to success, by block of training attempts, exploration included"
    >
      <div class="curves">
        {learners.map((arm) => (
          <Curve key={arm.name} arm={arm} results={results} />
        ))}
      </div>
    </Panel>
  );
}
