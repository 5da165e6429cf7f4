package ipynb

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Terminal is where a run shows itself.
type Terminal struct {
	Stdin  io.Reader // the cells' standard input
	Stdout io.Writer // what cells print, and the text form of what they show
	Stderr io.Writer // the cells' standard error, progress and failures
}

// console shows a run on a Terminal. Failing to show it does not fail the run.
type console struct {
	Terminal
	midLine bool // the last thing written did not end its line

	startReading sync.Once
	typed        chan string
}

func (c *console) write(stream lang.Stream, text []byte) {
	w := c.Stdout
	if stream == lang.Stderr {
		w = c.Stderr
	}
	_, _ = w.Write(text)
	c.midLine = !bytes.HasSuffix(text, []byte("\n"))
}

func (c *console) line(w io.Writer, text string) {
	if c.midLine {
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
	c.midLine = false
}

func (c *console) show(bundle lang.Bundle) {
	if text := format.PlainText(bundle); len(text) > 0 {
		c.line(c.Stdout, string(text))
	}
}

func (c *console) fail(failure *format.Failure) {
	c.line(c.Stderr, strings.Join(failure.Traceback, "\n"))
}

// readLine reads on a goroutine, since reading a terminal cannot be cancelled.
func (c *console) readLine(ctx context.Context, prompt string) (string, error) {
	c.startReading.Do(func() {
		c.typed = make(chan string)
		go func() {
			defer close(c.typed)
			for in := bufio.NewReader(c.Stdin); ; {
				line, _ := in.ReadString('\n')
				if line == "" {
					return
				}
				c.typed <- strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
			}
		}()
	})
	fmt.Fprint(c.Stderr, prompt)
	select {
	case line, ok := <-c.typed:
		if !ok {
			return "", io.EOF
		}
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
