import { expose } from "comlink";
import { createExaminer } from "../../checks/create-examiner.ts";
import { ExaminerService } from "./service.ts";

let reported = -1;

function reportProgress(fraction: number): void {
  const percent = Math.floor(fraction * 100);
  if (percent !== reported) postMessage({ progress: fraction });
  reported = percent;
}

expose(new ExaminerService(createExaminer(), reportProgress));
