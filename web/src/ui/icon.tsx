const PATHS = {
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M5 3v10M11 3v10",
  cancel: "M4 4l8 8M12 4l-8 8",
  sound: "M2 6v4h2.5L8 13V3L4.5 6zM10.7 5.8a3 3 0 010 4.4M12.7 3.8a6 6 0 010 8.4",
  silent: "M2 6v4h2.5L8 13V3L4.5 6zM11 6l3.5 4M14.5 6L11 10",
  previous: "M4 3v10M12.5 3.5v9L6.5 8z",
  next: "M12 3v10M3.5 3.5v9l6-4.5z",
  link: "M6.5 9.5l3-3M7.5 4.3l1-1a3 3 0 014.2 4.2l-1 1M8.5 11.7l-1 1a3 3 0 01-4.2-4.2l1-1",
  clip: "M1.5 4h9v8h-9zM10.5 7l4-2.5v7l-4-2.5",
  check: "M3 8.5l3.2 3.2L13 4.5",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  skip: "M4 8h8",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
