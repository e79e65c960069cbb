import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["server/page/bundle/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  {
    files: ["server/page/**/*.js"],
    // Only the shell may touch the browser, so the rest is not told of it.
    languageOptions: { globals: { TextEncoder: "readonly", URLSearchParams: "readonly" } },
    rules: {
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Names and chat must stay text." })),
      ],
    },
  },
  { files: ["server/page/main.js", "server/page/shell/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
