import { Series } from "../shared/series";
import { request } from "../shared/server";
import type { Recording, SeriesName } from "./api";

/** A recording's series. A week of one is 10 MB, so each is fetched only when it is wanted. */
export class Signals {
  private readonly loaded = new Map<SeriesName, Series>();

  constructor(
    private readonly id: string,
    private readonly listed: Recording["series"],
  ) {}

  has(name: SeriesName): boolean {
    return this.listed.some((series) => series.name === name);
  }

  get(name: SeriesName): Series | undefined {
    return this.loaded.get(name);
  }

  /** Fetches those of some series that the recording has, and that are not here yet. */
  async load(...names: SeriesName[]): Promise<void> {
    const wanted = this.listed.filter(({ name }) => names.includes(name) && !this.loaded.has(name));
    const loads = wanted.map(async ({ name, first_s, step_s }) => {
      const bytes = await (await request(`recordings/${this.id}/series/${name}`)).arrayBuffer();
      this.loaded.set(name, new Series(new Float32Array(bytes), first_s, step_s));
    });
    await Promise.all(loads);
    // The repaired trace lies over the raw one, and would hide it where nothing was repaired.
    const [raw, repaired] = [this.get("raw"), this.get("repaired")];
    if (raw && repaired && wanted.some(({ name }) => name === "repaired")) {
      this.loaded.set("repaired", repaired.apartFrom(raw));
    }
  }
}
