import { byId } from "../common/dom.js";

byId("print").onclick = () => print();
