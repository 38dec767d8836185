const net = require('net');
const server = net.createServer((peer) => {
  peer.on('data', (data) => peer.write(String(data).toUpperCase()));
  peer.on('close', () => server.close(refused));
});
let port;
server.listen(0, '127.0.0.1', () => {
  port = server.address().port;
  const socket = net.connect(port, '127.0.0.1', () => console.log('connected'));
  socket.write('ping', () => console.log('written'));
  socket.setEncoding('utf8').on('data', (text) => {
    console.log(text);
    socket.destroy();
    setImmediate(() => console.log('immediate'));
    process.nextTick(() => console.log('tick'));
  });
  socket.on('close', (hadError) => console.log('close', hadError));
});
function refused() {
  net.connect(port, '127.0.0.1').on('error', (e) => console.log(e.code)).on('close', (hadError) => console.log('close', hadError));
}
