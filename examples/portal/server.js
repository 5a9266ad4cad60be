// The portal's pages.

import { fileURLToPath } from "node:url";

import express from "express";
import nunjucks from "nunjucks";

import { receiveResult, tablesWaitingFor } from "./games.js";
import { memberWith, pointsOf, signIn } from "./members.js";
import { provider, sessionOf, SIGN_IN_ADDRESS } from "./provider.js";

const folder = (name) => fileURLToPath(new URL(name, import.meta.url));
const app = express();
nunjucks.configure([folder("views"), folder("look")], { express: app, autoescape: true });

app.get("/", async (request, response) => {
  const member = memberWith((await sessionOf(request, response)).accountId);
  const own = member && { points: pointsOf(member.id), waiting: await tablesWaitingFor(member) };
  response.render("front.html", { member, ...own, SIGN_IN_ADDRESS });
});

app.get("/giris/:uid", (_, response) => response.render("sign-in.html"));

app.post("/giris/:uid", express.urlencoded(), async (request, response) => {
  const { name = "", password = "" } = request.body ?? {};
  const member = name && password && signIn(String(name).trim(), String(password));
  if (!member) return response.status(401).render("sign-in.html", { name, isWrong: true });
  await provider.interactionFinished(request, response, { login: { accountId: member.id } });
});

app.post("/cikis", async (request, response) => {
  await (await sessionOf(request, response)).destroy();
  response.redirect(303, "/");
});

app.post("/sonuclar", express.text({ type: "application/json" }), receiveResult);
app.use("/kimlik", provider.callback());
app.use("/look", express.static(folder("look")));
app.use((error, _request, response, next) => {
  if (error.name === "SessionNotFound")
    response.redirect(303, "/"); // a sign-in form that was sent twice
  else next(error);
});
app.listen(process.env.PORTAL_PORT, "127.0.0.1", () => console.log(`The portal is open at ${process.env.ORIGIN}`));
