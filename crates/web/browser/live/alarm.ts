import { element } from "../shared/dom";

const [PITCH_HZ, LENGTH_S, VOLUME] = [880, 0.3, 0.2];

/** A beep when a participant gets an alert. It starts off, since a beep can startle them. */
export class Alarm {
  private readonly toggle = element("input", { type: "checkbox" });
  readonly element = element("label", {}, this.toggle, " Beep on an alert");
  private audio?: AudioContext;
  private alerted: string[] = [];

  constructor() {
    this.toggle.onchange = () => this.beep();
  }

  hear(alerted: string[]): void {
    if (alerted.some((name) => !this.alerted.includes(name))) this.beep();
    this.alerted = alerted;
  }

  private beep(): void {
    if (!this.toggle.checked) return;
    this.audio ??= new AudioContext();
    const tone = new OscillatorNode(this.audio, { frequency: PITCH_HZ });
    tone.connect(new GainNode(this.audio, { gain: VOLUME })).connect(this.audio.destination);
    tone.start();
    tone.stop(this.audio.currentTime + LENGTH_S);
  }
}
