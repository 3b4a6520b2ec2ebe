// Usage: node bundle.js SOURCES OUT. Run by build.rs from the folder where it installed packages.
import { join } from "node:path";
import { argv, cwd } from "node:process";

import { build } from "esbuild";

const [sources, outdir] = argv.slice(2);

await build({
  entryPoints: {
    "live-eda": join(sources, "live", "eda.ts"),
    "live-eda-style": join(sources, "live", "eda.css"),
    "live-stress": join(sources, "live", "stress.ts"),
    "live-stress-style": join(sources, "live", "stress.css"),
    page: join(sources, "report", "page.css"),
    recording: join(sources, "report", "main.ts"),
    review: join(sources, "review", "main.ts"),
    "review-style": join(sources, "review", "review.css"),
    study: join(sources, "study", "main.ts"),
    "study-style": join(sources, "study", "study.css"),
  },
  nodePaths: [join(cwd(), "node_modules")],
  outdir,
  bundle: true,
  minify: true,
  target: "es2023",
  logLevel: "warning",
});
