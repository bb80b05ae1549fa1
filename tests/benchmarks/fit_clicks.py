"""Fits the networks in solver/efficient/network.json, which rate clicks.

    python -m tests.benchmarks.fit_clicks ROUNDS GAMES SEED [--afresh]

Each round plays games with the networks so far. At each turn a few rival clicks are played out on the same
layout, and new ones are fitted to the differences in the clicks that the game then took. Lines soon meet
again, so each costs only a few turns. With --afresh, as after a change of the features, the first round
plays with an untrained network. A good fit needs the turns of some 10,000 games.
"""

import json
import sys
from itertools import pairwise

import numpy as np
from numba import njit

from solver import Cell, Start, parse_level
from solver.efficient import features as click_features
from solver.efficient import rating
from solver.efficient.features import FEATURES
from solver.efficient.rating import NETWORK, load_network
from solver.efficient.survey import SPOT
from solver.engine import deduce, weigh
from solver.engine.analysis import shared_analysis
from solver.engine.compiler import register
from solver.engine.jit import HELPERS
from solver.engine.space import CLEAR, COVERED, MAX_PADDED, MAX_STATES, MINE
from solver.game import deal, uncover
from solver.three_bv import three_bv

LEVEL = WIDTH, HEIGHT, MINES = parse_level("20x16x66")  # as dense as expert, with shorter lines
FLAG = Cell.FLAG.value
UNITS = 64, 32
RIVALS = 4
DARING = 0.15  # clicks of noise in the choice of rivals
KEPT_ROUNDS = 4
EPOCHS, BATCH, STEP, DECAY = 8, 512, 0.005, 0.2

# Whole games are compiled here, so the kernels are called as plain helpers.
for helper, inline in HELPERS.items():
    register(helper, inline)
load, export_risks, count = deduce.load.function, deduce.export_risks.function, weigh.count.function
follow_numbers, follow_count = deduce.follow_numbers.function, deduce.follow_count.function
describe_clicks, rate_clicks = click_features.describe_clicks.function, rating.rate_clicks.function


@njit
def risks_of(space, unknown, cells):
    w, risks = space[0], np.empty(cells.shape)
    load(space, cells, MINES)
    while True:
        follow_numbers(space, unknown, 0)
        count(space, w.mines_left / max(w.covered - w.mines_left, 1), MAX_STATES, False)
        if not follow_count(space, unknown):
            export_risks(space, cells, risks)
            return risks


@njit
def block(row, column):
    rows, columns = (
        range(max(row - 1, 0), min(row + 2, HEIGHT)),
        range(max(column - 1, 0), min(column + 2, WIDTH)),
    )
    return [(down, right) for down in rows for right in columns]


@njit
def click(cells, hidden, place):
    """Opens a cell, or flags round a number and chords. Returns the clicks."""
    cell, clicks = divmod(place - 2 - 2 * (WIDTH + 2), WIDTH + 2), 1
    waiting = [cell] if cells[cell] == COVERED else block(*cell)
    while waiting:
        cell = waiting.pop()
        if cells[cell] == COVERED:
            cells[cell] = FLAG if hidden[cell] == MINE else hidden[cell]
            clicks += hidden[cell] == MINE
            if hidden[cell] == 0:
                waiting += block(*cell)
    return clicks


@njit
def fingerprint(cells, hidden, keys):
    """The same for positions that differ only in flags of no more use. It is 0 once the game is won."""
    key = 0
    for row in range(HEIGHT):
        for column in range(WIDTH):
            if cells[row, column] == COVERED and hidden[row, column] != MINE:
                key += keys[row, column]
            elif cells[row, column] == FLAG:
                near = cells[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3]
                under = hidden[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3]
                useful = False
                for cell in np.ndindex(near.shape):
                    useful |= near[cell] == COVERED and under[cell] != MINE
                key += keys[row, column] * useful
    return key


@njit
def choices(tools, cells, hidden):
    """The clicks and their features and ratings. Where there is none, the safest guess that would succeed."""
    space, unknown, spots, _, first, second, output = tools
    risks = risks_of(space, unknown, cells)
    places, features = np.empty(len(spots), np.int64), np.empty((len(spots), FEATURES), np.float32)
    clicks = describe_clicks(cells, risks, spots, np.empty(8, np.int64), places, features)
    places, features = places[:clicks], features[:clicks]
    if not clicks:
        row, column = divmod(np.where((cells == COVERED) & (hidden != MINE), risks, 2).argmin(), WIDTH)
        return np.array([(row + 2) * (WIDTH + 2) + column + 2]), features, np.zeros(1, np.float32)
    ratings = np.empty(clicks, np.float32)
    rate_clicks(features, first, second, output, np.empty(sum(UNITS), np.float32), ratings)
    return places, features, ratings


@njit
def play_out(tools, cells, hidden, place, known):
    """The clicks to the end of the game, from this one on."""
    cells, line, clicks = cells.copy(), [], 0
    while True:
        clicks += click(cells, hidden, place)
        key = fingerprint(cells, hidden, tools[3])
        if key in known:
            break
        line.append((key, clicks))
        places, _, ratings = choices(tools, cells, hidden)
        place = places[ratings.argmax()]
    clicks += known[key]
    for key, before in line:
        known[key] = clicks - before
    return clicks


@njit
def explore(tools, hidden, random):
    """A game's clicks, and for each turn with a choice the rivals' features and clicks."""
    cells, known, turns = np.full(hidden.shape, COVERED, np.int8), {0: 0}, []
    place = 2 * (WIDTH + 2) + 2
    clicks = play_out(tools, cells, hidden, place, known)
    click(cells, hidden, place)
    while fingerprint(cells, hidden, tools[3]):
        places, features, ratings = choices(tools, cells, hidden)
        place = places[ratings.argmax()]
        if len(places) > 1:
            order = np.argsort(-ratings - DARING * np.log(1 / random.exponential(1.0, len(places))))
            rivals = order[np.arange(RIVALS) % len(order)]
            costs = [play_out(tools, cells, hidden, places[rival], known) for rival in rivals]
            turns.append((features[rivals], np.array(costs, np.float32)))
        click(cells, hidden, place)
    return clicks, turns


def collect(network, games, random):
    spots = np.zeros((HEIGHT + 5) * (WIDTH + 2), SPOT)
    keys = random.integers(1, 2**50, (HEIGHT, WIDTH))
    tools = (shared_analysis().space, np.full(MAX_PADDED, CLEAR, np.int8), spots, keys, *network)
    efficiencies, turns = [], []
    for _ in range(games):
        layout = deal(LEVEL, Start.SAFE, (0, 0), random)
        clicks, found = explore(tools, uncover(layout), random)
        efficiencies.append(three_bv(layout) / clicks)
        turns += found
    print(f"{len(turns)} turns; efficiency {np.mean(efficiencies):.4f}", flush=True)
    return [np.array(column) for column in zip(*turns, strict=True)]


def layers_of(network, features):
    """What each layer puts out. The last is a figure for each rival of each turn."""
    layers = [features.reshape(-1, FEATURES)]
    for weights in network[:-1]:
        layers.append(np.maximum(layers[-1] @ weights[:-1] + weights[-1], 0))
    return [*layers, (layers[-1] @ network[-1]).reshape(-1, RIVALS)]


def gradients(network, layers, errors):
    slopes, back = [errors @ layers[-2]], np.outer(errors, network[-1])
    for depth in reversed(range(len(UNITS))):
        back *= layers[depth + 1] > 0
        slopes.insert(0, np.vstack([layers[depth].T @ back, back.sum(axis=0)]))
        back = back @ network[depth][:-1].T if depth else None
    return slopes


def rating_errors(ratings, costs, weights):
    """The slope of the weighted squared error. Only the differences within a turn count."""
    errors = ratings + costs
    return weights * (errors - np.average(errors, axis=1, weights=weights, keepdims=True))


def noise_errors(logs, costs):
    """The slope for the log of a click's noise. The noises of two rivals add up to their squared gap."""
    noise = np.exp(logs.clip(-6, 3))
    both = noise[:, :, None] + noise[:, None]
    misses = (both - (costs[:, :, None] - costs[:, None]) ** 2) / (both + 0.2)
    return (misses.sum(axis=2) - misses.diagonal(0, 1, 2)) * noise / (noise + 0.1)


def untrained(random):
    sizes = pairwise((FEATURES, *UNITS))
    layers = [random.normal(0, inputs**-0.5, (inputs + 1, units)) for inputs, units in sizes]
    return [layer.astype(np.float32) for layer in (*layers, random.normal(0, 0.02, UNITS[-1]))]


def train(random, features, errors_of, *truths):
    """Adam, with weight decay and a step that falls to nothing."""
    network, steps = untrained(random), EPOCHS * len(features) // BATCH
    means, squares = ([np.zeros_like(layer) for layer in network] for _ in range(2))
    for step in range(steps):
        batch, size = random.integers(len(features), size=BATCH), STEP * min(step / 50, 1 - step / steps)
        layers = layers_of(network, features[batch])
        errors = errors_of(layers[-1], *(truth[batch] for truth in truths)).ravel() / BATCH
        slopes = gradients(network, layers, errors)
        for layer, slope, mean, square in zip(network, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= size * (mean / (np.sqrt(square) + 1e-8) + DECAY * layer)
    return network


def fit(features, costs, random):
    """Four networks. Two heed all clicks alike, and two trust most those whose costs are least noisy."""
    centre, scale = features[::10].mean(axis=(0, 1)), features[::10].std(axis=(0, 1))
    features = (features - centre) / scale
    noise = np.exp(layers_of(train(random, features, noise_errors, costs), features)[-1].clip(-6, 3))
    weightings = [np.ones_like(costs), 1 / (noise + 0.3)] * 2
    networks = [train(random, features, rating_errors, costs, weights) for weights in weightings]
    for first, *_ in networks:  # so that they take the features unscaled
        first[:-1] /= scale[:, None]
        first[-1] -= centre @ first[:-1]
    return [np.array(layer) for layer in zip(*networks, strict=True)]


def save(network):
    layers = [layer.astype(float).round(4).tolist() for layer in network]
    NETWORK.write_text(json.dumps(layers, separators=(",", ":")).replace("],", "],\n") + "\n")


def main(rounds, games, seed, afresh=None):
    random, data = np.random.default_rng(int(seed)), []
    network = [layer[None] for layer in untrained(random)] if afresh else load_network()
    for _ in range(int(rounds)):
        data.append(collect(network, int(games), random))
        network = fit(*map(np.concatenate, zip(*data[-KEPT_ROUNDS:], strict=True)), random)
        save(network)


if __name__ == "__main__":
    main(*sys.argv[1:])
