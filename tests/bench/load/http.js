// HTTP/1.1 on a bare socket: Node's own client would take more CPU than the server under test.
const net = require("node:net");

const buffer = Buffer.alloc(1 << 18);

// `received` must be done with each chunk when it returns: all sockets read into one buffer.
function open(port, received) {
  const onread = { buffer, callback: (size) => void received(buffer.subarray(0, size)) };
  return net.connect({ port, host: "127.0.0.1", noDelay: true, onread });
}

class Connection {
  constructor(port) {
    this.socket = open(port, (chunk) => this.received(chunk));
    this.pending = null;
    this.socket.on("error", (error) => this.waiting?.reject(error));
  }

  received(chunk) {
    const bytes = this.pending ? Buffer.concat([this.pending, chunk]) : chunk;
    const text = bytes.latin1Slice();
    const bodyAt = text.indexOf("\r\n\r\n") + 4;
    const whole = bodyAt >= 4 && text.length >= bodyAt + Number(/content-length: (\d+)/i.exec(text)?.[1] ?? 0);
    this.pending = whole ? null : Buffer.from(bytes);
    if (!whole) return;
    if (text[9] === "2") this.waiting.resolve(text.slice(bodyAt));
    else this.waiting.reject(new Error(text));
  }

  async json(method, path, headers, body) {
    return JSON.parse(await this.request(method, path, headers, JSON.stringify(body)));
  }

  // Bodies go both ways as strings with one character a byte.
  request(method, path, headers, body = "") {
    const length = `content-type: application/json\r\ncontent-length: ${body.length}\r\n`;
    this.socket.write(`${method} ${path} HTTP/1.1\r\nhost: localhost\r\n${headers}${length}\r\n${body}`, "latin1");
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
    });
  }
}

// Resolves once the stream is open. `heard` is given whole messages, among the framing of HTTP's chunks.
function listen(port, path, headers, heard) {
  return new Promise((resolve, reject) => {
    let pending = "";
    const socket = open(port, (chunk) => {
      const text = pending + chunk.latin1Slice();
      if (text.startsWith("HTTP/1.1 ")) text[9] === "2" ? resolve() : reject(new Error(text));
      // The server writes a batch of messages as one chunk.
      const end = text.lastIndexOf("\n\n\r\n") + 1;
      pending = text.slice(end);
      if (end) heard(text.slice(0, end));
    });
    socket.on("error", reject);
    socket.write(`GET ${path} HTTP/1.1\r\nhost: localhost\r\n${headers}\r\n`);
  });
}

module.exports = { Connection, listen };
