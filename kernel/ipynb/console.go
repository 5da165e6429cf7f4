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
	// Whether the last text did not end its line: on stdout, which may be a file,
	// and on a screen that shows both streams.
	stdoutMidLine, screenMidLine bool

	startReading sync.Once
	typed        chan string
}

func (c *console) write(stream lang.Stream, text []byte) {
	c.screenMidLine = !bytes.HasSuffix(text, []byte("\n"))
	if stream == lang.Stderr {
		_, _ = c.Stderr.Write(text)
		return
	}
	_, _ = c.Stdout.Write(text)
	c.stdoutMidLine = c.screenMidLine
}

// show prints a value's text form on lines of its own.
func (c *console) show(bundle lang.Bundle) {
	text := bytes.TrimSuffix(format.PlainText(bundle), []byte("\n"))
	if len(text) == 0 {
		return
	}
	if c.stdoutMidLine {
		c.write(lang.Stdout, []byte("\n"))
	}
	c.write(lang.Stdout, fmt.Appendf(nil, "%s\n", text))
}

// note starts a fresh line on stderr, and prints the given lines there.
func (c *console) note(lines ...string) {
	if c.screenMidLine {
		c.write(lang.Stderr, []byte("\n"))
	}
	for _, line := range lines {
		fmt.Fprintln(c.Stderr, line)
	}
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
