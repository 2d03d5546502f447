import "@fontsource-variable/inter/wght.css";
import "@xyflow/react/dist/base.css";
import { createRoot } from "react-dom/client";
import schema from "../../../schema/graph.schema.json?raw";
import { loadSchema } from "./document/schema";
import { openServed } from "./project/open";
import { showFailure } from "./store";
import "./styles/base.css";
import "./styles/form.css";
import "./styles/graph.css";
import "./styles/panels.css";
import "./styles/stage.css";
import { App } from "./ui/App";
import { listenToPage } from "./ui/shortcuts";

loadSchema(schema);
createRoot(document.getElementById("studio") ?? document.body).render(<App />);
listenToPage();
openServed().catch(showFailure);
