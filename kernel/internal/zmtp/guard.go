package zmtp

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// The framing, from https://rfc.zeromq.org/spec/23/.
const (
	greetingSize = 64
	flagMore     = 0x01
	flagLong     = 0x02
)

const (
	maxHandshake = 4 << 10
	maxFrames    = 1024
	keptBuffer   = 64 << 10
)

var errTooLarge = errors.New("the message is too large")

// guard hands zmq4 only whole messages of a bearable size, because zmq4
// allocates whatever length a frame declares. The guard's own buffer grows with
// the bytes that really arrive.
type guard struct {
	source  *bufio.Reader
	checked bytes.Buffer
	greeted bool
}

func newGuard(r io.Reader) *guard { return &guard{source: bufio.NewReader(r)} }

// Read returns checked bytes. It has to wait for them only in the handshake.
func (g *guard) Read(b []byte) (int, error) {
	var err error
	switch {
	case !g.greeted:
		g.greeted = true
		err = g.take(greetingSize)
	case g.checked.Len() == 0:
		err = g.bufferMessage(maxHandshake)
	}
	if err != nil {
		return 0, err
	}
	return g.checked.Read(b)
}

// bufferMessage waits for the next message, of at most limit bytes.
func (g *guard) bufferMessage(limit int) error {
	if g.checked.Cap() > keptBuffer {
		g.checked = bytes.Buffer{}
	}
	left := uint64(limit)
	for range maxFrames {
		header, err := g.source.Peek(2)
		if err != nil {
			return err
		}
		flags, size := header[0], uint64(header[1])
		if flags&flagLong != 0 {
			if header, err = g.source.Peek(9); err != nil {
				return err
			}
			size = binary.BigEndian.Uint64(header[1:])
		}
		if size > left {
			return errTooLarge
		}
		left -= size
		if err := g.take(len(header) + int(size)); err != nil || flags&flagMore == 0 {
			return err
		}
	}
	return errTooLarge
}

func (g *guard) take(n int) error {
	_, err := io.CopyN(&g.checked, g.source, int64(n))
	return err
}
