// Parse an answer to a practice problem, and compare it with the ranges that Python computed.

class AnswerFormatError extends Error {}

function parseNumber(text, { is_proportion: isProportion }) {
  const normalizedText = text.trim().replace("−", "-");
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(normalizedText)) {
    throw new AnswerFormatError(`Expected a number with no comma, unit or % sign, got “${text}”.`);
  }
  const number = Number(normalizedText);
  if (isProportion && !(number >= 0 && number <= 1)) {
    throw new AnswerFormatError(`Expected a number from 0 to 1 (0.25 for 25%), got ${number}.`);
  }
  return number;
}

// Return one number, or the two limits of an interval, as an array.
function parseNumbers(texts, part) {
  const numbers = texts.map((text) => parseNumber(text, part));
  if (numbers[0] > numbers[1]) throw new AnswerFormatError("The lower limit comes first.");
  return numbers;
}

// Return the distance in half-widths, as `Bounds.measure_distance` does: at most 1 is a match.
function measureAnswerDistance(answer, expected) {
  if (typeof expected === "string") return answer === expected ? 0 : Infinity;
  const distances = answer.map((value, index) => {
    const [low, high] = [expected.low[index], expected.high[index]];
    return Math.abs(2 * value - low - high) / (high - low);
  });
  return Math.max(...distances);
}

function judgeAnswer(answer, part) {
  if (measureAnswerDistance(answer, part.accepted) <= 1)
    return { isCorrect: true, feedback: "Correct." };
  const [mistake] = part.mistakes
    .map((candidate) => ({
      ...candidate,
      distance: measureAnswerDistance(answer, candidate.answer),
    }))
    .filter(({ distance }) => distance <= 1)
    .toSorted((a, b) => a.distance - b.distance);
  return { isCorrect: false, feedback: mistake?.feedback ?? part.default_feedback };
}
