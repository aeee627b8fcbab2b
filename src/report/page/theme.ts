import { h } from "./dom.js";
import { recall, remember } from "./storage.js";

/** The page follows the system's theme until this button is used, and from then on the reader's choice. */
export function themeButton(): HTMLElement {
  const { dataset } = document.documentElement;
  dataset.theme = recall<string>("localStorage", "theme") ?? "";
  const button = h("button.theme", "Light / dark");
  button.addEventListener("click", () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    remember("localStorage", "theme", dataset.theme);
  });
  return button;
}
