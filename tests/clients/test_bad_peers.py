"""Broken clients neither stop a kernel that the test started, nor run code in it."""

import socket
import struct
import subprocess
import sys
import unittest

import zmq
from jupyter_client.session import Session
from support import PATIENCE, Kernel

GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x00" + b"NULL".ljust(52, b"\0")


def ready(socket_type):
    body = b"\x05READY\x0bSocket-Type" + struct.pack(">I", len(socket_type)) + socket_type
    return bytes([4, len(body)]) + body


class BadPeers(unittest.TestCase):
    def setUp(self):
        self.kernel = self.enterContext(Kernel(ip="127.0.0.1"))
        self.ports = self.kernel.manager.get_connection_info()
        self.kernel.run("runs := 0")

    def connect(self, channel, data):
        peer = self.enterContext(socket.create_connection(("127.0.0.1", self.ports[channel + "_port"])))
        peer.sendall(data)

    def test_malformed_frames(self):
        types = {"shell": b"DEALER", "control": b"DEALER", "stdin": b"DEALER", "iopub": b"SUB", "hb": b"REQ"}
        for channel, socket_type in types.items():
            greeted = GREETING + ready(socket_type)
            for data in [
                b"",
                b"GET / HTTP/1.1\r\n" * 8,
                GREETING + b"\x04\x13\x05READY\x0bSocket-Type\x00",
                greeted + b"\x02" + struct.pack(">Q", 1 << 40),
                greeted + b"\x00\x00",
                greeted + b"\x01\x09<IDS|MSG>\x00\x09cut off",
            ]:
                self.connect(channel, data)
        self.kernel.client.stop_channels()
        self.kernel.client = self.kernel.connect()
        self.assertEqual(self.kernel.run("runs").value, "0")

    def test_forged_and_replayed_messages(self):
        def frames(key):
            session = Session(key=key)
            return session.serialize(session.msg("execute_request", {"code": "runs++"}))

        shell = self.enterContext(zmq.Context.instance().socket(zmq.DEALER))
        shell.rcvtimeo = PATIENCE * 1000
        shell.connect(f"tcp://127.0.0.1:{self.ports['shell_port']}")
        signed = frames(self.ports["key"])
        for message in [signed, signed, frames(b"wrong"), frames(b""), frames(self.ports["key"])]:
            shell.send_multipart(message)
        shell.recv_multipart()
        shell.recv_multipart()
        self.assertEqual(self.kernel.run("runs").value, "2")

    def test_stalled_subscriber(self):
        self.connect("iopub", GREETING + ready(b"SUB") + b"\x00\x01\x01")
        result = self.kernel.run('for i := range 300 { display.Show(display.HTML(fmt.Sprintf("%100000d", i))) }')
        self.assertEqual([int(d["data"]["text/html"]) for d in result.of("display_data")], list(range(300)))

    def test_killed_client(self):
        script = """
import sys, jupyter_client
client = jupyter_client.BlockingKernelClient(connection_file=sys.argv[1])
client.load_connection_file()
client.start_channels()
client.wait_for_ready(60)
client.execute_interactive('for i := range 200000 { fmt.Println(i) }; runs++')
"""
        argv = [sys.executable, "-c", script, self.kernel.manager.connection_file]
        with subprocess.Popen(argv, stdout=subprocess.PIPE) as client:
            self.assertEqual(client.stdout.readline(), b"0\n")
            client.kill()
        self.assertEqual(self.kernel.run("runs").value, "1")


if __name__ == "__main__":
    unittest.main()
