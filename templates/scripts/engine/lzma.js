// Unpacks the engine. Browsers can only undo gzip, with which the download would be a quarter larger.
/* exported unpackLzma */

/**
 * Reads what `xz --format=lzma --lzma1=lc=4,lp=0,pb=0` writes: a header of 13 bytes, and then
 * range-coded literals and matches up to an end mark.
 * @param {Uint8Array} packed
 */
function unpackLzma(packed) {
  const CONTEXT_BITS = 4;
  /** The first state that follows a match. */
  const AFTER_MATCH = 7;

  // The range and the code. In plain variables, numbers of 32 bits would be allocated at each change.
  const coder = Uint32Array.of(2 ** 32 - 1, new DataView(packed.buffer, packed.byteOffset).getUint32(14));
  let read = 18;
  let [output, written] = [new Uint8Array(4 * packed.length), 0];

  /** Each is the chance of a 0, in 2048ths. @param {number} count */
  const chances = (count) => new Uint16Array(count).fill(1024);

  function refill() {
    if (coder[0] >>> 24 !== 0) return;
    if (read === packed.length) throw new Error("the engine is cut short");
    coder[0] <<= 8;
    coder[1] = (coder[1] << 8) | packed[read++];
  }

  /**
   * @param {Uint16Array} model
   * @param {number} at
   */
  function bit(model, at) {
    const bound = Math.imul(coder[0] >>> 11, model[at]) >>> 0;
    const isZero = coder[1] < bound;
    if (isZero) {
      coder[0] = bound;
      model[at] += (2048 - model[at]) >> 5;
    } else {
      coder[0] -= bound;
      coder[1] -= bound;
      model[at] -= model[at] >> 5;
    }
    refill();
    return isZero ? 0 : 1;
  }

  /** Bits for which 0 and 1 are equally likely. @param {number} count */
  function evenBits(count) {
    let number = 0;
    while (count-- > 0) {
      coder[0] >>>= 1;
      const isOne = coder[1] >= coder[0];
      if (isOne) coder[1] -= coder[0];
      number = 2 * number + Number(isOne);
      refill();
    }
    return number;
  }

  /**
   * A number whose bits each have a chance that depends on those before.
   * @param {Uint16Array} model
   * @param {number} start
   * @param {number} count
   * @param {boolean} isLowestFirst
   */
  function tree(model, start, count, isLowestFirst = false) {
    let node = 1;
    let reversed = 0;
    for (let n = 0; n < count; n++) {
      node = 2 * node + bit(model, start + node);
      reversed |= (node & 1) << n;
    }
    return isLowestFirst ? reversed : node - (1 << count);
  }

  /** @param {Uint16Array} model */
  const length = (model) =>
    2 + (!bit(model, 0) ? tree(model, 2, 3) : !bit(model, 1) ? 8 + tree(model, 10, 3) : 16 + tree(model, 18, 8));

  const [isMatch, isRepeat, isOlder, isLong, isThird, isFourth] = Array.from({ length: 6 }, () => chances(12));
  const [newLengths, repeatLengths, sizes, nearBits, lowBits] = [274, 274, 256, 128, 16].map(chances);
  const literals = chances(0x300 << CONTEXT_BITS);
  /** How far back the last four matches were. */
  const distances = [1, 1, 1, 1];

  /** After a match, the byte that would have continued it predicts bits until one differs. @param {boolean} isPredicted */
  function literal(isPredicted) {
    const start = written > 0 ? 0x300 * (output[written - 1] >> (8 - CONTEXT_BITS)) : 0;
    let node = 1;
    for (let shift = 7; shift >= 0; shift--) {
      const predicted = isPredicted ? (output[written - distances[0]] >> shift) & 1 : -1;
      node = 2 * node + bit(literals, start + ((1 + predicted) << 8) + node);
      isPredicted &&= predicted === (node & 1);
    }
    return node & 255;
  }

  /** @param {number} count The length of the match. */
  function distance(count) {
    const size = tree(sizes, 64 * Math.min(count - 2, 3), 6);
    if (size < 4) return size + 1;
    const bits = (size >> 1) - 1;
    const base = (2 | (size & 1)) * 2 ** bits;
    return (
      1 +
      base +
      (size < 14 ? tree(nearBits, base - size, bits, true) : 16 * evenBits(bits - 4) + tree(lowBits, 0, 4, true))
    );
  }

  for (let state = 0; ;) {
    if (output.length - written < 300) {
      const full = output;
      (output = new Uint8Array(2 * full.length + 300)).set(full);
    }
    if (!bit(isMatch, state)) {
      output[written] = literal(state >= AFTER_MATCH);
      written++;
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      continue;
    }
    let count = 1;
    if (!bit(isRepeat, state)) {
      count = length(newLengths);
      const back = distance(count);
      if (back === 2 ** 32) return output.subarray(0, written);
      distances.pop();
      distances.unshift(back | 0);
      state = state < AFTER_MATCH ? 7 : 10;
    } else {
      const age = !bit(isOlder, state) ? 0 : !bit(isThird, state) ? 1 : 2 + bit(isFourth, state);
      if (age > 0) distances.unshift(...distances.splice(age, 1));
      if (age > 0 || bit(isLong, state)) count = length(repeatLengths);
      state = state >= AFTER_MATCH ? 11 : count > 1 ? 8 : 9;
    }
    for (const back = distances[0]; count > 0; count--, written++) output[written] = output[written - back];
  }
}
