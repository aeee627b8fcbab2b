import type { ScriptedAdvice } from "../task/schema.js";
import type { Activity } from "./activity/activity.js";

/** A message as it was written, before the mode decides what of it is shown. */
export type Message = Omit<ScriptedAdvice, "after">;

/** Gives the messages that a step sets off. It serves one episode. */
export type MessageSource = (step: Activity) => Message[] | Promise<Message[]>;
