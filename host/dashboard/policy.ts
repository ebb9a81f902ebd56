// The content security policies. Under each, nothing can be asked of another host.

export const DASHBOARD_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'";

/** CodeMirror makes its own style sheet, which has pictures in it. */
export const STUDIO_POLICY = `${DASHBOARD_POLICY}; style-src 'self' 'unsafe-inline'; img-src 'self' data:`;

/** A worker goes by the policy of its own file. Only the simulation's may run text, which is a host controller. */
export function studioPolicyOf(path: string): string {
  return path.endsWith("/simulation.js") ? `${STUDIO_POLICY}; script-src 'self' 'unsafe-eval'` : STUDIO_POLICY;
}
