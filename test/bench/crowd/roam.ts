// A host controller for the crowd: it drives on, and turns left while anything is near.
export default function roam({ ranges }) {
  return Math.min(...ranges) > 100 ? { left: 120, right: 120 } : { left: -60, right: 60 };
}
