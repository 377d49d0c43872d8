// A speed yardstick: 14-tile line patience in red with forced spaces, played by `greedy` on one
// core. The rules and the policy are compiled in, and nothing is logged.
//
//   g++ -O3 -march=native -std=c++17 -o yardstick line-patience.cpp && ./yardstick 1000000
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "random.hpp"

constexpr int TILES = 14, EDGES = 6, WIDTH = 32, CELLS = WIDTH * WIDTH;
constexpr int CENTRE = WIDTH / 2 * WIDTH + WIDTH / 2;
constexpr int STEP[EDGES] = {1, WIDTH, WIDTH - 1, -1, -WIDTH, 1 - WIDTH};  // clockwise from east
constexpr int FORCED = 16;  // added to the value of a move into a forced space; above any length
const char* COLOURS[TILES] = {"YYBRBR", "YYBRRB", "YYRRBB", "RYBYRB", "YYRBBR", "RBYBRY", "BBYRYR",
                              "BBRYRY", "BYRYBR", "YYRBRB", "RRBYBY", "RRYBYB", "RRYBBY", "YYBBRR"};

// A pattern gives the colour at each edge in two bits, with 0 for none.
uint16_t patternOf[TILES][EDGES];  // by tile and rotation
uint8_t redEnds[TILES][EDGES][2];
uint8_t fittingRotations[TILES][1 << 2 * EDGES];  // by tile and the pattern that faces a cell

uint16_t facing[CELLS];
uint8_t neighbours[CELLS];
bool full[CELLS];
// By cell * 8 + edge: the red line that ends at that edge of an empty cell.
struct LineEnd {
  uint16_t length, otherEnd;
} lineEnd[CELLS * 8];

int opposite(int edge) { return (edge + 3) % EDGES; }

int lengthAt(int cell, int edge) {
  return facing[cell] >> 2 * edge & 3 ? lineEnd[cell * 8 + edge].length : 0;
}

// The length of the red line through a cell, if a band joined two of its edges.
int joinedLength(int cell, int one, int other) {
  int first = lengthAt(cell, one);
  if (first && lineEnd[cell * 8 + one].otherEnd == cell * 8 + other) return first + 1;  // a loop
  return first + lengthAt(cell, other) + 1;
}

// Plays a deal, and returns the length of its longest red line.
int playDeal() {
  int stack[TILES], laid[TILES], open[64] = {CENTRE}, openCount = 1, longest = 0;
  for (int tile = 0; tile < TILES; tile++) stack[tile] = tile;
  for (int turn = 0; turn < TILES; turn++) {
    std::swap(stack[turn], stack[turn + below(TILES - turn)]);
    int tile = stack[turn], best = 0, ties = 0, bestMoves[200];  // each is place * 8 + rotation
    for (int place = 0; place < openCount; place++) {
      int cell = open[place];
      for (int rotations = fittingRotations[tile][facing[cell]]; rotations;
           rotations &= rotations - 1) {
        int rotation = __builtin_ctz(rotations);
        int length = joinedLength(cell, redEnds[tile][rotation][0], redEnds[tile][rotation][1]);
        int value = std::max(longest, length) + (neighbours[cell] >= 3) * FORCED;
        if (value > best) best = value, ties = 0;
        bestMoves[ties] = place * 8 + rotation;
        ties += value == best;
      }
    }

    int move = bestMoves[below(ties)], place = move / 8, rotation = move % 8;
    int cell = laid[turn] = open[place], farEnds[2];
    int length = joinedLength(cell, redEnds[tile][rotation][0], redEnds[tile][rotation][1]);
    for (int end : {0, 1}) {
      int edge = redEnds[tile][rotation][end];
      farEnds[end] = lengthAt(cell, edge) ? lineEnd[cell * 8 + edge].otherEnd
                                          : (cell + STEP[edge]) * 8 + opposite(edge);
    }
    for (int end : {0, 1}) lineEnd[farEnds[end]] = {uint16_t(length), uint16_t(farEnds[1 - end])};
    longest = best & (FORCED - 1);
    full[cell] = true;
    open[place] = open[--openCount];
    for (int edge = 0; edge < EDGES; edge++) {
      int next = cell + STEP[edge];
      facing[next] |= (patternOf[tile][rotation] >> 2 * edge & 3) << 2 * opposite(edge);
      open[openCount] = next;
      openCount += !neighbours[next]++ && !full[next];
    }
  }

  for (int cell : laid) {
    full[cell] = false;
    for (int step : STEP) facing[cell + step] = neighbours[cell + step] = 0;
  }
  return longest;
}

void makeTables() {
  for (int tile = 0; tile < TILES; tile++) {
    for (int rotation = 0; rotation < EDGES; rotation++) {
      uint16_t& pattern = patternOf[tile][rotation];
      for (int edge = 0, reds = 0; edge < EDGES; edge++) {
        char colour = COLOURS[tile][(edge - rotation + EDGES) % EDGES];
        pattern |= (colour == 'R' ? 1 : colour == 'Y' ? 2 : 3) << 2 * edge;
        if (colour == 'R') redEnds[tile][rotation][reds++] = edge;
      }
      for (int faced = 0; faced < 1 << 2 * EDGES; faced++) {
        int touchedEdges = ((faced | faced >> 1) & 0x555) * 3;
        fittingRotations[tile][faced] |= ((pattern & touchedEdges) == faced) << rotation;
      }
    }
  }
}

int main(int argc, char** argv) {
  int deals = argc > 1 ? atoi(argv[1]) : 1000000;
  makeTables();
  double wins = 0, lengths = 0;
  auto start = std::chrono::steady_clock::now();
  for (int deal = 0; deal < deals; deal++) {
    int longest = playDeal();
    wins += longest == TILES;
    lengths += longest;
  }
  std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  printf("{\"games_per_second\": %.0f, \"win\": %.5f, \"longest\": %.4f}\n",
         deals / seconds.count(), wins / deals, lengths / deals);
}
