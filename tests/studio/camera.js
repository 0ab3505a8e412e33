// A camera that a test directs. The head sways, so that no two frames are the same, and each frame
// is a quarter of a second after the last, so that a lesson is short and the same on any machine.
(() => {
  const context = Object.assign(document.createElement("canvas"), {
    width: 240,
    height: 180,
  }).getContext("2d", {
    willReadFrequently: true,
  });
  const picture = new Image();
  let [drawn, sent] = [0, 0];

  setInterval(() => {
    if (!picture.naturalWidth || window.scripted.frozen) return;
    context.setTransform(1, 0, 0, 1, 120, 90);
    context.rotate(0.06 * Math.sin(++drawn));
    context.drawImage(picture, -132, -99, 264, 198);
    context.fillStyle = `rgb(0 0 0 / ${0.15 + 0.15 * Math.sin(drawn * 0.37)})`;
    context.fillRect(-132, -99, 264, 198);
  }, 40);

  let stream;
  navigator.mediaDevices.getUserMedia = async () => {
    stream = context.canvas.captureStream();
    context.fillRect(0, 0, 240, 180); // a page has not loaded until its video has a frame
    return stream;
  };

  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (frame) {
    new DataView(frame.buffer).setFloat64(0, (sent += 0.25), true);
    send.call(this, frame);
  };

  window.scripted = {
    frozen: false,
    show: (address) => (picture.src = address),
    unplug() {
      stream.getTracks()[0].stop();
      stream.getTracks()[0].onended();
    },
  };
})();
