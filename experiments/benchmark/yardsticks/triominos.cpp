// A speed yardstick: two-player Triominos matches under the `swedish` rules, `greedy` against
// `greedy` on one core. The rules and the policy are compiled in, and nothing is logged.
//
//   g++ -O3 -march=native -std=c++17 -o yardstick triominos.cpp && ./yardstick 300000
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <utility>

#include "random.hpp"

using TileSet = uint64_t;  // a bit for each tile
constexpr int TILES = 56, HAND_SIZE = 9, MOST_DRAWS = 3, TARGET = 400, ZEROS = 0;
constexpr int WIDTH = 64, POINTS = WIDTH * WIDTH, CENTRE = 2 * (WIDTH / 2 * WIDTH + WIDTH / 2);
constexpr int FREE = 6;                // the number at a point that no tile touches
constexpr int FULL = -2, CLOSED = -1;  // the slots of cells that are not open

// A cell is 2 * point + (0 up, 1 down). Corners run clockwise; side i joins corners i and i + 1.
constexpr int CORNER[2][3] = {{1, WIDTH + 1, WIDTH}, {0, 1, WIDTH}};
constexpr int ACROSS[2][3] = {{3, 2 * WIDTH + 1, 1}, {-1 - 2 * WIDTH, -1, -3}};
// The cells that meet at a point, from 2 * point.
constexpr int AROUND[6] = {1, -1, -2, 1 - 2 * WIDTH, -2 * WIDTH, -2 * WIDTH - 2};

int face[TILES][3], pips[TILES], openingRank[TILES];
TileSet fitting[FREE + 1][FREE + 1][FREE + 1];  // by the numbers at a cell's corners

uint8_t numberAt[POINTS], tilesAt[POINTS];
int8_t slotOf[2 * POINTS];  // by cell: its place among the open cells
int openCell[128], openCount, laid[TILES], laidCount;
TileSet openFits[128];

int point(int cell, int corner) { return (cell >> 1) + CORNER[cell & 1][corner]; }

TileSet fits(int cell) {
  return fitting[numberAt[point(cell, 0)]][numberAt[point(cell, 1)]][numberAt[point(cell, 2)]];
}

// Two of the cell's corners must have their numbers already.
void lay(int cell, int tile) {
  int slot = slotOf[cell], thirdNumber = pips[tile], freePoint = -1;
  if (slot >= 0) {
    openCount--;
    openCell[slot] = openCell[openCount];
    openFits[slot] = openFits[openCount];
    slotOf[openCell[slot]] = slot;
  }
  slotOf[cell] = FULL;
  laid[laidCount++] = cell;
  for (int corner = 0; corner < 3; corner++) {
    int at = point(cell, corner);
    tilesAt[at]++;
    if (numberAt[at] == FREE) {
      freePoint = at;
    } else {
      thirdNumber -= numberAt[at];
    }
  }
  if (freePoint >= 0) {
    numberAt[freePoint] = thirdNumber;
    for (int step : AROUND) {
      if (int near = 2 * freePoint + step; slotOf[near] >= 0) openFits[slotOf[near]] = fits(near);
    }
  }
  for (int step : ACROSS[cell & 1]) {
    if (int next = cell + step; slotOf[next] == CLOSED) {
      slotOf[next] = openCount;
      openCell[openCount] = next;
      openFits[openCount++] = fits(next);
    }
  }
}

// For hexagons, or else for a bridge or two sides.
int shapeBonus(int cell) {
  int hexagons = 0, touched = 0;
  for (int corner = 0; corner < 3; corner++) {
    hexagons += tilesAt[point(cell, corner)] == 5;
    touched += tilesAt[point(cell, corner)] > 0;
  }
  return hexagons ? (hexagons > 1 ? 60 : 50) : touched == 3 ? 40 : 0;
}

int pipsIn(TileSet hand) {
  int total = 0;
  for (; hand; hand &= hand - 1) total += pips[__builtin_ctzll(hand)];
  return total;
}

void clearTable() {
  while (openCount) slotOf[openCell[--openCount]] = CLOSED;
  while (laidCount) {
    int cell = laid[--laidCount];
    slotOf[cell] = CLOSED;
    for (int corner = 0; corner < 3; corner++) {
      numberAt[point(cell, corner)] = FREE;
      tilesAt[point(cell, corner)] = 0;
    }
  }
}

// Plays one round into the scores, and returns whether either has touched the target.
bool playRound(int* score) {
  static int pool[TILES];
  int left = TILES, seat = 0, first = -1;
  TileSet hand[2] = {};
  bool reached = false;
  auto draw = [&] {
    int place = below(left--);
    std::swap(pool[place], pool[left]);
    return pool[left];
  };
  auto add = [&](int who, int points) { reached |= (score[who] += points) >= TARGET; };

  for (int tile = 0; tile < TILES; tile++) pool[tile] = tile;
  for (int dealt = 0; dealt < 2 * HAND_SIZE; dealt++) {
    int tile = draw();
    hand[dealt & 1] |= 1ull << tile;
    if (first < 0 || openingRank[tile] > openingRank[first]) first = tile, seat = dealt & 1;
  }
  if (hand[seat] & 1ull << ZEROS) first = ZEROS;
  clearTable();
  for (int corner = 0; corner < 2; corner++) numberAt[point(CENTRE, corner)] = face[first][corner];
  lay(CENTRE, first);
  hand[seat] ^= 1ull << first;
  add(seat, first == ZEROS ? 40 : pips[first] + 10);

  for (int passes = 0; passes < 2 || left;) {
    seat ^= 1;
    TileSet playable = 0;
    for (int slot = 0; slot < openCount; slot++) playable |= openFits[slot];
    for (int drawn = 0; !(playable & hand[seat]) && drawn < MOST_DRAWS && left; drawn++) {
      hand[seat] |= 1ull << draw();
      add(seat, -5);
    }
    if (!(playable & hand[seat])) {
      add(seat, -10);
      passes++;
      continue;
    }

    int best = -1, ties = 0, bestMoves[256];  // each is cell * 64 + tile
    for (int slot = 0; slot < openCount; slot++) {
      if (TileSet tiles = openFits[slot] & hand[seat]) {
        for (int bonus = shapeBonus(openCell[slot]); tiles; tiles &= tiles - 1) {
          int tile = __builtin_ctzll(tiles), points = pips[tile] + bonus;
          if (points > best) best = points, ties = 0;
          if (points == best) bestMoves[ties++] = openCell[slot] * 64 + tile;
        }
      }
    }
    int move = bestMoves[ties > 1 ? below(ties) : 0];
    lay(move / 64, move % 64);
    hand[seat] ^= 1ull << move % 64;
    add(seat, best);
    passes = 0;
    if (!hand[seat]) {
      add(seat, 25 + pipsIn(hand[seat ^ 1]));
      return reached;
    }
  }

  // The round is blocked: fewer tiles win, and then fewer pips.
  int burden[2];
  for (int who : {0, 1}) burden[who] = __builtin_popcountll(hand[who]) * 1000 + pipsIn(hand[who]);
  if (burden[0] != burden[1]) add(burden[1] < burden[0], pipsIn(hand[burden[0] < burden[1]]));
  return reached;
}

void addTile(int tile, int low, int middle, int high) {
  face[tile][0] = low, face[tile][1] = middle, face[tile][2] = high;
  pips[tile] = low + middle + high;
  openingRank[tile] = (low == high) * 10000 + pips[tile] * 100 + high * 10 + middle;
  for (int turn = 0; turn < 3; turn++)
    for (int first : {face[tile][turn], FREE})
      for (int second : {face[tile][(turn + 1) % 3], FREE})
        for (int third : {face[tile][(turn + 2) % 3], FREE})
          fitting[first][second][third] |= 1ull << tile;
}

int main(int argc, char** argv) {
  int matches = argc > 1 ? atoi(argv[1]) : 300000, tile = 0;
  for (int low = 0; low < 6; low++)
    for (int middle = low; middle < 6; middle++)
      for (int high = middle; high < 6; high++) addTile(tile++, low, middle, high);
  for (auto& number : numberAt) number = FREE;
  for (auto& slot : slotOf) slot = CLOSED;

  double rounds = 0, points = 0;
  auto start = std::chrono::steady_clock::now();
  for (int match = 0; match < matches; match++) {
    int score[2] = {};
    do rounds++;
    while (!playRound(score));
    points += score[0] + score[1];
  }
  std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  printf("{\"games_per_second\": %.0f, \"rounds\": %.4f, \"score\": %.2f}\n",
         matches / seconds.count(), rounds / matches, points / matches / 2);
}
