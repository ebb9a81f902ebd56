import { type Input, int16, lightSensor, task } from "rcxc/robot";

/** How a calibrated light sensor behaves. */
export interface CalibratedLightOptions {
  /**
   * Moves the scale along whenever a reading lies beyond either end, to keep up with changing light. It is for a robot
   * that sees both dark and bright all the time, as on the edge of a line. A constant, by default false.
   */
  readonly adapt?: boolean;
}

/** A light sensor with a scale of its own. */
export interface CalibratedLight {
  /** From 0 for dark to 100 for bright. */
  read(): number;
  /**
   * Runs `sweep`, which must move the sensor over both dark and bright. The darkest that it sees becomes 0, and the
   * brightest 100. Call it from the main program, outside loops.
   */
  calibrate(sweep: () => void): void;
}

/** How much higher the raw level of black tape usually is than that of a pale floor. */
const USUAL_CONTRAST = 100;
/** Less than this is noise, which must not fill the scale. */
const LEAST_CONTRAST = 20;

/**
 * The light sensor on this input, by default 2. Until `calibrate`, what it sees when it is made is 100, and black tape
 * on that is about 0.
 */
export function calibratedLight(input: Input = 2, { adapt = false }: CalibratedLightOptions = {}): CalibratedLight {
  const sensor = lightSensor(input);
  // These are raw levels, where darker is higher.
  let dark = sensor.raw() + USUAL_CONTRAST;
  let contrast = USUAL_CONTRAST;
  // Scaling by 25 and a quarter of the contrast keeps the product within 16 bits.
  let quarter = USUAL_CONTRAST / 4;

  return {
    read() {
      const level = dark - sensor.raw();
      if (level < 0) {
        if (adapt) dark -= level;
        return 0;
      }
      if (level > contrast) {
        if (adapt) dark -= level - contrast;
        return 100;
      }
      return Math.min(Math.trunc(int16(level * 25) / quarter), 100);
    },
    calibrate(sweep) {
      let darkest = sensor.raw();
      let brightest = darkest;
      const watcher = task(() => {
        while (true) {
          const raw = sensor.raw();
          if (raw > darkest) darkest = raw;
          if (raw < brightest) brightest = raw;
        }
      });
      watcher.start();
      sweep();
      watcher.stop();
      contrast = Math.max(darkest - brightest, LEAST_CONTRAST);
      quarter = contrast >> 2;
      dark = brightest + contrast;
    },
  };
}
