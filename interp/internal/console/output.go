package console

import (
	"bytes"
	"crypto/rand"
	"os"
	"sync/atomic"
	"time"
)

// marker is written into a pipe to learn when everything before it has been
// read, which works alike on every platform. It is random, so no output has it.
var marker = append([]byte{0xff}, rand.Text()...)

// output is a pipe, and a goroutine that delivers what is written to it.
type output struct {
	file    *os.File
	deliver func(text []byte)
	pipe    *outputPipe // nil if it must be opened
}

type outputPipe struct {
	reader, writer *os.File
	expecting      atomic.Bool   // a marker is on its way
	arrived        chan struct{} // one value for each marker; closed at the pipe's end
	broken         bool          // the cell closed the writer
}

func (o *output) open() error {
	if o.pipe != nil && !o.pipe.broken {
		return nil
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	o.pipe = &outputPipe{reader: reader, writer: writer, arrived: make(chan struct{}, 1)}
	*o.file = *writer
	go o.pipe.pump(o.deliver)
	return nil
}

func (o *output) close() {
	if o.pipe != nil {
		o.pipe.writer.Close()
	}
}

// mark sends a marker, which await then waits for.
func (o *output) mark() {
	o.pipe.expecting.Store(true)
	if _, err := o.pipe.writer.Write(marker); err != nil {
		o.pipe.broken = true
		o.close()
	}
}

func (o *output) await() {
	var giveUp <-chan time.Time
	if o.pipe.broken {
		// The pipe's end stands in for the marker, unless a child holds it open.
		giveUp = time.After(time.Second)
	}
	select {
	case <-o.pipe.arrived:
	case <-giveUp:
	}
}

func (p *outputPipe) pump(deliver func([]byte)) {
	defer close(p.arrived)
	defer p.reader.Close()
	buf := make([]byte, 64<<10)
	for held := 0; ; {
		n, err := p.reader.Read(buf[held:])
		text := buf[:held+n]
		if before, after, found := bytes.Cut(text, marker); found {
			if len(before) > 0 {
				deliver(before)
			}
			p.expecting.Store(false)
			p.arrived <- struct{}{}
			text = after
		}
		held = 0
		if err == nil && p.expecting.Load() {
			held = partialMarker(text)
		}
		if len(text) > held {
			deliver(text[:len(text)-held])
		}
		if err != nil {
			return
		}
		copy(buf, text[len(text)-held:])
	}
}

// partialMarker counts the bytes at the end of text that may begin a marker.
func partialMarker(text []byte) int {
	tail := text[max(0, len(text)-len(marker)):]
	if i := bytes.LastIndexByte(tail, marker[0]); i >= 0 && bytes.HasPrefix(marker, tail[i:]) {
		return len(tail) - i
	}
	return 0
}
