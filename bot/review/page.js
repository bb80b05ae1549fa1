"use strict";
const $ = id => document.getElementById(id);
const data = JSON.parse($("data").textContent), games = data.games;
const GLYPHS = {"0": "", ".": "", "#": "", "F": "⚑", "*": "✹", "X": "✕"};
const place = ([row, column]) => `row ${row + 1}, column ${column + 1}`;
const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const hasOverview = games.length > 1;

// What is on show. It is kept in the address, so that Back and a reload return to it. With no `game`, it is the
// overview. `drill` is "all", "game" or a pattern's name, and `bare` hides the advice.
let view;
// The cell that was clicked in a bare position, and whether its solution is on show.
let attempt, solved;
let laidOut, cells;

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

function label(element, kind, text = kind) {
  element.textContent = text;
  element.dataset.kind = kind;
}

// ---- Where we are

function firstLook(game) {
  const steps = games[game].steps;
  const telling = [step => step.fatal, step => step.mistake].map(test => steps.findIndex(test));
  return {game, step: telling.find(index => index >= 0) ?? 0};
}

function readAddress() {
  const {game, step, drill, bare, overview} = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (games[game]?.steps) return {game: +game, step: parseInt(step) || 0, drill, bare};
  return hasOverview && (overview || data.start === null) ? {overview: 1} : firstLook(data.start ?? 0);
}

function address(target) {
  return "#" + new URLSearchParams(Object.entries(target).filter(([, value]) => value !== undefined));
}

// Back returns to the last game, drill or overview, and not to each move.
function go(target, isNewPlace = false) {
  show(target);
  history[isNewPlace ? "pushState" : "replaceState"](null, "", address(view));
  if (isNewPlace) scrollTo(0, 0);
}

function show(target) {
  view = target;
  attempt = solved = undefined;
  if (!view.overview) {
    view.step = Math.max(0, Math.min(view.step, games[view.game].steps.length));
    if (view.drill && puzzleIndex() < 0) view.drill = undefined;
  }
  draw();
  if (!view.overview) bringIntoView();
}

function draw() {
  $("overview").hidden = !view.overview;
  $("game").hidden = !!view.overview;
  if (view.overview) drawTrends();
  else drawStep();
}

// ---- Drills

function puzzles(drill, onlyGame) {
  return games.flatMap(({steps}, game) => [...steps.keys()].filter(index => {
    const step = steps[index], wanted = drill === "game" ? game === onlyGame : drill === "all" || drill === step.topic;
    return wanted && step.reason && (step.mistake || step.pause);
  }).map(step => ({game, step, drill})));
}

function puzzleIndex() {
  return puzzles(view.drill, view.game).findIndex(({game, step}) => game === view.game && step === view.step);
}

function offerDrill(button, drill, game, text) {
  const all = puzzles(drill, game);
  button.textContent = text ?? `Drill ${plural(all.length, "position")}`;
  button.hidden = !all.length;
  button.onclick = () => go({...all[0]}, true);
}

function nextPuzzle(by) {
  const next = puzzles(view.drill, view.game)[puzzleIndex() + by];
  if (next) go(next);
  else if (by > 0) endDrill();
}

function endDrill() {
  go(view.drill === "game" || !hasOverview ? {game: view.game, step: view.step} : {overview: 1}, true);
}

// Any proven cell is right, and so is any guess that the review would not call a mistake.
function judge(step, index, mark) {
  if (mark === "s") return ["right", "Right: that cell is proven safe."];
  if (mark === "m") return ["blunder", "That cell is a proven mine."];
  const risk = mark ? `${mark}%` : step.others;
  if (!step.guesses) return ["needless", `That risks ${risk ?? "a mine"}, and there is a safe cell.`];
  const grade = step.guesses[index], at = risk ? `, at a risk of ${risk}` : "";
  if (!grade) return ["poor", `Nothing is safe, but there is a better guess than that one${at}.`];
  return ["right", `Right: nothing is safe, and that is ${grade === "best" ? "the best" : "a good"} guess${at}.`];
}

// ---- A game

function layOut(game) {
  laidOut = game;
  $("heading").textContent = `${game.row[0]} · ${game.heading}`;
  $("tally").textContent = game.tally;
  for (const id of ["figures", "moments", "board"]) $(id).replaceChildren();
  for (const [name, value, meaning] of game.figures) {
    const line = add($("figures"), "div");
    add(line, "b", `${name} ${value}`);
    add(line, "span", meaning, "faint");
  }
  game.steps.forEach((step, index) => {
    if (!step.risk && !step.fatal && !step.mistake && !step.pause) return;
    const isFlag = step.grade === "wrong flag", facts = [`${isFlag ? "Before move" : "Move"} ${step.number}`];
    if (step.risk && !isFlag) facts.push(`${(100 * step.risk).toFixed(0)}%`);
    if (step.pause) facts.push(`${step.seconds.toFixed(1)} s`);
    if (step.fatal || step.pattern) facts.push(step.fatal ? "fatal" : step.pattern);
    const button = add($("moments"), "button", facts.join(" · "));
    label(add(button, "span", "", "grade"), step.grade === "proven" && step.pause ? "pause" : step.grade);
    button.value = index;
    button.onclick = () => toStep(index);
  });
  if (!$("moments").children.length) add($("moments"), "p", "There were none.", "faint");
  const [width, height] = game.size;
  cells = [];
  for (let row = 0; row <= height; row++)
    for (let column = 0; column <= width; column++)
      if (row && column) cells.push(add($("board"), "div"));
      else add($("board"), "div", row || column || "", "ruler");
  offerDrill($("drill-game"), "game", view.game);
}

function paint(element, symbol, mark) {
  element.className = ".F?".includes(symbol) ? "covered" : "open";
  element.textContent = GLYPHS[symbol] ?? symbol;
  element.style.cssText = /[1-6]/.test(symbol) ? `color: var(--n${symbol})` : "";
  if (mark === "!") {
    element.className = "hit";
  } else if (symbol === "X" || (symbol === "F" && mark === "s")) {
    element.className = "wrong";
  } else if (mark === "s") {
    element.className = "safe";
    element.textContent ||= "•";
  } else if (mark === "m" || symbol === "F") {
    element.classList.add("mine");
    element.textContent ||= "▲";
  } else if (mark && symbol === ".") {
    element.className = "risk";
    element.textContent = mark;
    element.style.cssText = riskColours(+mark);
  }
}

function riskColours(percent) {
  const [, fill, ink] = data.scale.find(([below]) => percent < below);
  return `background: ${fill}; color: ${ink}`;
}

const cellAt = ([row, column]) => cells[row * laidOut.size[0] + column];
const toStep = step => go({...view, step});

function drawStep() {
  const game = games[view.game], step = game.steps[view.step], [width, height] = game.size;
  const isPuzzle = !!(step && (view.drill || view.bare)), isBare = isPuzzle && !solved;
  if (game !== laidOut) layOut(game);
  document.body.classList.toggle("drilling", !!view.drill);
  document.body.classList.toggle("trying", isBare);

  const side = Math.min(($("frame").clientWidth - 6) / (width + 1), (innerHeight - 350) / (height + 1)) - 1;
  $("board").style.setProperty("--side", `${Math.floor(Math.max(innerWidth > 860 ? 18 : 24, Math.min(side, 44)))}px`);
  $("board").style.gridTemplateColumns = `repeat(${width + 1}, var(--side))`;
  const changes = [...game.steps.map(each => each.codes), game.ending];
  const codes = Object.assign({}, ...changes.slice(0, view.step + 1));
  cells.forEach((element, index) => {
    paint(element, codes[index][0], isBare && index !== attempt ? "" : codes[index].slice(1));
    element.onclick = isBare && ".F?".includes(codes[index][0]) ? () => (attempt = index, draw()) : null;
  });
  if (step && !isBare) {
    step.cited.forEach(cell => cellAt(cell).classList.add("cited"));
    if (step.grade === "wrong flag") paint(cellAt(step.cell), "F", "s");
    cellAt(step.best).classList.add("advised");
    cellAt(step.cell).classList.add("played");
  } else if (attempt !== undefined) {
    cells[attempt].classList.add("played");
  }
  tell(game, step, isBare, codes[attempt]?.slice(1));

  $("puzzle").hidden = !isPuzzle;
  $("retry").disabled = attempt === undefined && !solved;
  $("solution").disabled = !isBare;
  $("back").disabled = view.step === 0;
  $("next").disabled = !step;
  $("mistake").disabled = !game.steps.some(each => each.mistake);
  $("advice").textContent = view.bare ? "Show the advice (A)" : "Try it yourself (A)";
  for (const button of $("moments").children) button.setAttribute("aria-current", button.value === `${view.step}`);
  drawRisks(game);
}

function tell(game, step, isBare, attemptsMark) {
  const number = view.drill ? puzzleIndex() + 1 : 0, total = view.drill ? puzzles(view.drill, view.game).length : 0;
  $("verdict").textContent = view.drill ? `Puzzle ${number} of ${total}` : game.verdict;
  $("next-puzzle").textContent = number < total ? "Next →" : "Finish";
  let title = "The end", grade = "", comment = game.verdict, reason = "";
  if (isBare) {
    title = `Before move ${step.number}`;
    [grade, comment] = attempt === undefined
      ? ["", "Click the cell that you would open."] : judge(step, attempt, attemptsMark);
  } else if (step) {
    const what = step.grade === "wrong flag" ? `Before move ${step.number}` : `Move ${step.number} of ${game.moves}`;
    [title, grade, reason] = [`${what}: ${place(step.cell)}`, step.grade, step.reason];
    comment = [step.comment, step.fatal ? "It lost the game." : "", step.pause].join(" ");
  }
  label($("grade"), grade);
  $("grade").hidden = !grade;
  $("title").textContent = title;
  $("comment").textContent = comment;
  $("reason").textContent = reason;
  $("others").textContent = step?.others && !isBare ? `other cells: ${step.others} risk` : "covered";
}

// Scrolls the board and the list, but never the page. A bare position starts where the last move was made.
function bringIntoView() {
  const steps = laidOut.steps, isBare = document.body.classList.contains("trying");
  const step = steps[view.step - isBare] ?? steps.at(-1);
  const centre = (box, element) => element && box.scrollTo(
    element.offsetLeft + (element.offsetWidth - box.clientWidth) / 2,
    element.offsetTop + (element.offsetHeight - box.clientHeight) / 2,
  );
  centre($("frame"), step && cellAt(step.cell));
  centre($("moments"), $("moments").querySelector("[aria-current=true]"));
}

// ---- Charts

// Draws the scale from 0 to `top` for so many places, and calls `onPick` with the one that is clicked.
function chart(svg, places, top, unit, onPick, pull = () => 0) {
  const left = 40, width = (svg.clientWidth - left - 8) / places;
  const x = index => left + (index + 0.5) * width, y = value => 100 - 90 * value / top;
  const put = (tag, attributes, text = "") => {
    const shape = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const name in attributes) shape.setAttribute(name, attributes[name]);
    shape.textContent = text;
  };
  svg.replaceChildren();
  for (const value of [0, top / 2, top]) {
    put("path", {d: `M${left} ${y(value)}H${svg.clientWidth}`, stroke: "var(--line)"});
    put("text", {x: left - 6, y: y(value) + 4, "text-anchor": "end"}, value + unit);
  }
  svg.onclick = event => {
    const gap = index => Math.abs(x(index) - event.clientX + svg.getBoundingClientRect().left) - pull(index);
    onPick([...Array(places).keys()].reduce((one, other) => gap(other) < gap(one) ? other : one));
  };
  const pin = (index, value, kind, isMistake) => {
    const head = isMistake ? "m0 -6l6 6l-6 6l-6 -6z" : "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0";
    const d = `M${x(index)} ${y(0)}V${y(value)}${head}`;
    put("path", {d, "data-kind": kind, style: "fill: var(--kind); stroke: var(--kind); stroke-width: 2"});
  };
  return {x, y, put, pin, left};
}

function drawRisks({steps}) {
  const risks = steps.map(step => step.grade === "wrong flag" ? 0 : step.risk);
  const {x, y, put, pin, left} = chart($("graph"), steps.length + 1, 100, "%", toStep, index => risks[index] ? 8 : 0);
  let alive = 100, line = `M${left} ${y(alive)}`;
  risks.forEach((risk, index) => line += `H${x(index)}V${y(alive *= 1 - risk)}`);
  line += `H${x(steps.length)}`;
  put("path", {d: `${line}V${y(0)}H${left}`, fill: "var(--blue)", opacity: 0.08});
  put("path", {d: line, fill: "none", stroke: "var(--faint)", "stroke-width": 1.5});
  put("path", {d: `M${x(view.step)} 0V110`, stroke: "var(--blue)", "stroke-width": 2});
  steps.forEach(({grade, mistake}, index) => (risks[index] || mistake) && pin(index, 100 * risks[index], grade, mistake));
}

function drawTrends() {
  const speeds = games.map(game => `${game.size}` === `${data.usualSize}` ? game.speed : null);
  $("speed-trend").parentNode.hidden = speeds.every(speed => speed === null);
  for (const [id, values] of [["mistake-trend", games.map(game => game.mistakeRate)], ["speed-trend", speeds]]) {
    const top = Math.ceil(Math.max(1, ...values));
    const {pin} = chart($(id), games.length, top, "", game => go(firstLook(game), true));
    values.forEach((value, game) => value !== null && pin(game, value, games[game].outcome));
  }
}

// ---- The overview

function addRow(table, texts, tag = "td") {
  const row = table.insertRow();
  return texts.map(text => add(row, tag, text));
}

function layOutOverview() {
  for (const id of ["score", "trend"]) $(id).textContent = data[id];
  $("speed-title").textContent = `3BV/s on ${data.usualSize.join("x")}`;
  offerDrill($("drill-all"), "all");
  addRow($("games"), data.gameColumns, "th");
  games.forEach(({row: [name, size, outcome, ...figures], verdict, outcome: kind}, game) => {
    const [first, , third] = addRow($("games"), ["", size, "", ...figures]);
    add(first, "a", name).href = address(firstLook(game));
    label(Object.assign(add(third, "span", "", "grade"), {title: verdict}), kind, outcome);
  });
  addRow($("topics"), [...data.topics[0], ""], "th");
  for (const row of data.topics.slice(1))
    offerDrill(add(addRow($("topics"), [...row, ""]).at(-1), "button"), row[0], undefined, "Drill");
}

// ---- Buttons and keys

function nextMistake() {
  const steps = laidOut.steps, mistakes = [...steps.keys()].filter(index => steps[index].mistake);
  toStep(mistakes.find(index => index > view.step) ?? mistakes[0]);
}

const ACTIONS = {
  "back": () => toStep(view.step - 1),
  "next": () => toStep(view.step + 1),
  "mistake": nextMistake,
  "advice": () => go({...view, bare: view.bare ? undefined : 1}),
  "retry": () => (attempt = solved = undefined, draw()),
  "solution": () => (attempt = undefined, solved = true, draw(), bringIntoView()),
  "next-puzzle": () => nextPuzzle(1),
  "leave": endDrill,
  "all-games": () => go({overview: 1}, true),
};
// A key presses the first of its buttons that is on show.
const KEYS = {
  arrowleft: ["back"], arrowright: ["next", "next-puzzle"], m: ["mistake"], a: ["advice"], r: ["retry"],
  s: ["solution"], d: ["drill-game", "drill-all"], o: ["all-games"], escape: ["leave"],
};
for (const id in ACTIONS) $(id).onclick = ACTIONS[id];
onkeydown = event => {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const key = event.key.toLowerCase(), button = KEYS[key]?.map($).find(each => each.offsetParent);
  if (button) button.click();
  else if (view.drill && key === "arrowleft") nextPuzzle(-1);
  else if (!view.overview && !view.drill && (key === "home" || key === "end")) toStep(key === "end" ? Infinity : 0);
  else return;
  event.preventDefault();
};
onhashchange = () => show(readAddress());
onresize = draw;

$("left-out").hidden = !data.leftOut.length;
$("left-out").firstChild.textContent = `Left out: ${plural(data.leftOut.length, "file")}`;
$("left-out").open = data.leftOut.length < 4;
data.leftOut.forEach(why => add($("left-out").lastChild, "li", why));
$("all-games").hidden = !hasOverview;
$("risk-key").style.cssText = riskColours(25);
layOutOverview();
show(readAddress());
