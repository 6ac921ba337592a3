import { render } from "preact";
import { liveClient, savedClient } from "./api/client";
import { App } from "./shell/App";
import "./style/theme.css";
import "./style/shell.css";
import "./style/overlay.css";
import "./style/flame.css";
import "./style/table.css";
import "./style/graph.css";
import "./style/listing.css";

const saved = document.getElementById("saved")?.textContent;
const client = saved ? savedClient(JSON.parse(saved)) : liveClient;
render(<App client={client} />, document.getElementById("app") as HTMLElement);
