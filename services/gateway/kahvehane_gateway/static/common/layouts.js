// Every media condition that a stylesheet or a script may test. CSS cannot name one, so stylesheets spell them out.
// Anything finer is for intrinsic layout or a container query.

export const LAYOUTS = {
  smallPhone: "(max-width: 359px)",
  phone: "(max-width: 599px)",
  upright: "(orientation: portrait)",
  landscape: "(orientation: landscape)",
  phoneOnItsSide: "(orientation: landscape) and (max-height: 559px)",
  wide: "(orientation: landscape) and (min-height: 560px)",
  desktop: "(orientation: landscape) and (min-width: 1000px) and (min-height: 560px)",
};

export const PREFERENCES = {
  night: "(prefers-color-scheme: dark)",
  calm: "(prefers-reduced-motion: reduce)",
  paper: "print",
};
