import { type Input, int16, lightSensor, task } from "rcxc/robot";

/** A calibrated light sensor's constants. */
export interface CalibratedLightOptions {
  /**
   * For a robot that follows the edge of a line: whether the line is darker or brighter than the floor. The scale then
   * keeps up with shadows and uneven light. A reading that stays the same for half a second is taken for the floor's,
   * unless it is clearly the line's. Without this, only `calibrate` changes the scale.
   */
  readonly line?: "dark" | "bright";
}

/** A light sensor with a scale of its own. */
export interface CalibratedLight {
  /** A whole number, from 0 for dark to 100 for bright. */
  read(): number;
  /**
   * Runs `sweep`, which must move the sensor over both dark and bright. The darkest that it sees becomes 0, and the
   * brightest 100. Call it from the main program, outside loops.
   */
  calibrate(sweep: () => void): void;
}

/** In raw levels, between black tape and a pale floor. */
const USUAL_CONTRAST = 100;
/** With less than this, noise would fill the scale. */
const LEAST_CONTRAST = 20;
const NOISE = 10;
/** These take about half a second. */
const STEADY_READINGS = 12;

/**
 * The light sensor on this input, by default 2. Until `calibrate`, what it sees at the start is taken for the floor,
 * which is 100, or 0 beside a bright line. Make it once, outside loops and tasks.
 */
export function calibratedLight(input: Input = 2, { line }: CalibratedLightOptions = {}): CalibratedLight {
  const sensor = lightSensor(input);
  // A level is a raw reading, turned round if need be so that the line's is higher than the floor's.
  const levelNow = (): number => (line === "bright" ? -sensor.raw() : sensor.raw());
  let contrast = USUAL_CONTRAST;
  // Scaling by 25 and a quarter of the contrast keeps the product within 16 bits.
  let quarter = USUAL_CONTRAST / 4;
  let lineLevel = levelNow() + USUAL_CONTRAST;

  function keepUp(): void {
    let steadyLevel = levelNow();
    let steadyReadings = 0;
    while (true) {
      const level = levelNow();
      if (level > lineLevel) lineLevel = level;
      else if (level + contrast < lineLevel) lineLevel = level + contrast;

      // On an edge the level wavers. A steady one is most likely the floor's, since a follower soon leaves the line.
      if (Math.abs(level - steadyLevel) > NOISE) {
        steadyLevel = level;
        steadyReadings = 0;
      } else if (steadyReadings < STEADY_READINGS) {
        steadyReadings++;
      } else if (lineLevel - level > quarter) {
        lineLevel = level + contrast;
      }
    }
  }
  const keeper = line === undefined ? undefined : task(keepUp);
  keeper?.start();

  return {
    read() {
      const fromLine = Math.max(0, Math.min(Math.trunc(int16((lineLevel - levelNow()) * 25) / quarter), 100));
      return line === "bright" ? 100 - fromLine : fromLine;
    },
    calibrate(sweep) {
      keeper?.stop();
      // Variables are scarce, so `lineLevel` holds the highest level so far.
      lineLevel = levelNow();
      let lowest = lineLevel;
      const watcher = task(() => {
        while (true) {
          const level = levelNow();
          if (level > lineLevel) lineLevel = level;
          if (level < lowest) lowest = level;
        }
      });
      watcher.start();
      sweep();
      watcher.stop();
      contrast = Math.max(lineLevel - lowest, LEAST_CONTRAST);
      quarter = contrast >> 2;
      lineLevel = lowest + contrast;
      keeper?.start();
    },
  };
}
