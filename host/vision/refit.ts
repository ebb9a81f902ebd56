// Moves a view so that its roads lie on the tape that was found, by least squares that give little weight to outliers.
import type { Point, Pose } from "../geometry/plane.js";
import type { TapeScan } from "./tape-scan.js";
import type { View } from "./view.js";

/** A ridge that is further than this from the fit counts for little. Each round is stricter than the last. */
const TOLERANCES_MM = [200, 100, 50, 25, 12, 6];
/** It keeps an undetermined term at 0. The terms are two of shift, four of turn and stretch, and two of tilt. */
const STIFFNESS = [0.001, 0.001, 0.01, 0.01, 0.01, 0.01, 0.05, 0.05];

interface Equation {
  readonly factors: readonly number[];
  readonly value: number;
}

const dot = (a: readonly number[], b: readonly number[]): number => a.reduce((sum, it, at) => sum + it * b[at], 0);

export function refit({ view, samples }: TapeScan, points: readonly Pose[]): View {
  const [from, to] = view.area;
  const radius = Math.max(to.x - from.x, to.y - from.y) / 2;
  /** How far each term of a small change of perspective moves a point in a direction. */
  const factorsAt = (point: Point, east: number, north: number): number[] => {
    const x = (point.x - (from.x + to.x) / 2) / radius;
    const y = (point.y - (from.y + to.y) / 2) / radius;
    const outward = east * x + north * y;
    return [east, north, east * x, east * y, north * x, north * y, outward * x, outward * y];
  };
  const equations = points.flatMap((pose, index): Equation[] => {
    const { ridge } = samples[index];
    if (!ridge) return [];
    return [{ factors: factorsAt(pose, -Math.sin(pose.angle), Math.cos(pose.angle)), value: ridge.offsetMm }];
  });
  let terms = STIFFNESS.map(() => 0);
  for (const tolerance of TOLERANCES_MM) terms = solve(normalEquations(equations, terms, tolerance));
  const corners = [from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }];
  return view.withCorners(
    corners.map((corner) =>
      view.toPixel({
        x: corner.x + dot(terms, factorsAt(corner, 1, 0)),
        y: corner.y + dot(terms, factorsAt(corner, 0, 1)),
      }),
    ),
  );
}

/** A row for each term, with its right-hand side last. */
function normalEquations(equations: readonly Equation[], terms: readonly number[], tolerance: number): Float64Array[] {
  const size = terms.length;
  const rows = terms.map(() => new Float64Array(size + 1));
  for (const [index, row] of rows.entries()) row[index] = STIFFNESS[index];
  for (const { factors, value } of equations) {
    const weight = 1 / (1 + ((value - dot(terms, factors)) / tolerance) ** 2) ** 2;
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < size; column++) rows[row][column] += weight * factors[row] * factors[column];
      rows[row][size] += weight * factors[row] * value;
    }
  }
  return rows;
}

/** Gauss-Jordan elimination. The matrix is positive definite, so no rows need swapping. */
function solve(rows: readonly Float64Array[]): number[] {
  for (const [index, pivot] of rows.entries()) {
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = row[index] / pivot[index];
      for (let column = index; column < row.length; column++) row[column] -= factor * pivot[column];
    }
  }
  return rows.map((row, index) => row[rows.length] / row[index]);
}
