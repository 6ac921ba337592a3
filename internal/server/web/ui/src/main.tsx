import { render } from "preact";
import { liveClient, savedClient } from "./api/client";
import { HistoryApp } from "./history/HistoryApp";
import { App } from "./shell/App";
import "./style/theme.css";
import "./style/shell.css";
import "./style/overlay.css";
import "./style/flame.css";
import "./style/table.css";
import "./style/graph.css";
import "./style/listing.css";
import "./style/history.css";
import "./style/chart.css";

const root = document.getElementById("app") as HTMLElement;
const saved = document.getElementById("saved")?.textContent;
const client = saved ? savedClient(JSON.parse(saved)) : liveClient;
render(root.dataset.app === "history" ? <HistoryApp client={client} /> : <App client={client} />, root);
