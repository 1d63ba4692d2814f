// A panel is a <section> in index.html, a module in panels/, and a line here.
import { showConnection } from "./lib/connection.js";
import { changesPanel } from "./panels/changes.js";
import { leadersPanel } from "./panels/leaders.js";
import { ordersPanel } from "./panels/orders.js";
import { queryPanel } from "./panels/query.js";
import { revenuePanel } from "./panels/revenue.js";
import { simulatorSwitch } from "./panels/simulator.js";
import { totalsPanel } from "./panels/totals.js";
import { userMenu } from "./panels/user.js";

const byId = (id) => document.getElementById(id);

showConnection(byId("connection"));
userMenu(byId("user"), document.querySelector("[name=customer]"));
simulatorSwitch(byId("simulator"));
totalsPanel(byId("totals"));
revenuePanel(byId("revenue"));
leadersPanel(byId("leaders"));
ordersPanel(byId("orders"), changesPanel(byId("changes")));
queryPanel(byId("query"));
