// The page within JATOS.

import { runWholePage } from "./task.js";

jatos.onLoad(() =>
  runWholePage(new URLSearchParams(jatos.urlQueryParameters), `jatos-${jatos.studyResultId}`, {
    send: (lines) => jatos.appendResultData(lines),
    finish: () => jatos.endStudyWithoutRedirect(true),
  }),
);
