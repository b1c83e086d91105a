import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";

/** An uncompressed archive of `[name, text]` pairs, the form in which a run's logs are served. */
export function zip(files) {
  const bodies = [];
  const directory = [];
  for (const [name, content] of files.map((file) => file.map((text) => Buffer.from(text)))) {
    const offset = Buffer.concat(bodies).length;
    const sizes = [[4, crc32(content)], [4, content.length], [4, content.length], [2, name.length], [2, 0]];
    const shared = pack([2, 20], [2, 0x800], [2, 0], [4, 0], ...sizes);
    bodies.push(pack([4, 0x04034b50]), shared, name, content);
    directory.push(pack([4, 0x02014b50], [2, 20]), shared, pack([6, 0], [4, 0], [4, offset]), name);
  }
  const [body, index] = [Buffer.concat(bodies), Buffer.concat(directory)];
  const counts = [[2, files.length], [2, files.length], [4, index.length], [4, body.length]];
  return Buffer.concat([body, index, pack([4, 0x06054b50], [4, 0], ...counts, [2, 0])]);
}

/** Little-endian `[bytes, value]` pairs. */
function pack(...fields) {
  return Buffer.concat(fields.map(([bytes, value]) => {
    const buffer = Buffer.alloc(bytes);
    buffer.writeUIntLE(value, 0, bytes);
    return buffer;
  }));
}
