package interp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Cells that could run away go to a child process, with a timeout and a memory cap.
const (
	childVariable = "EIGENBOOK_TEST_CHILD"
	childMemory   = 3 << 30
)

// childJob is the child's input.
type childJob struct {
	Cells []string
	// Home, if set, is the child's folder and its cache, and gives it a crash log.
	Home string
	// Silent counts the first cells, whose output nobody sees.
	Silent int
	// Tier is a name in tiersByName, or empty for the default.
	Tier string
}

// childResult is what one cell did in the child.
type childResult struct {
	Stdout, Stderr string
	Err            *lang.Error
}

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	if err := serveChild(os.Stdin, os.Stdout); err != nil {
		panic(err)
	}
}

func serveChild(in io.Reader, out io.Writer) error {
	go capMemory()
	var job childJob
	if err := json.NewDecoder(in).Decode(&job); err != nil {
		return err
	}
	var log *CrashLog
	if job.Home != "" {
		log = OpenCrashLog()
		defer log.Close()
	}
	s, err := New(Options{Process: true, CrashLog: log})
	if err != nil {
		return err
	}
	defer s.Close()
	s.tier = tiersByName[cmp.Or(job.Tier, "auto")]
	for i, code := range job.Cells {
		o := new(outcome)
		_, err := s.Execute(context.Background(), lang.Cell{Code: code, Count: i + 1, Silent: i < job.Silent}, o)
		failure, _ := err.(*lang.Error) //nolint:errorlint // Execute returns no other
		if err := json.NewEncoder(out).Encode(childResult{o.stdout, o.stderr, failure}); err != nil {
			return err
		}
	}
	return nil
}

func capMemory() {
	sample := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(sample); sample[0].Value.Uint64() > childMemory {
			panic("the child process has passed its memory cap")
		}
	}
}

// inChild runs cells in a new process. It returns an error if the process does not survive them.
func inChild(t *testing.T, job childJob, timeout time.Duration) ([]childResult, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	input, err := json.Marshal(job)
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, self)
	cmd.Env, cmd.Dir = append(os.Environ(), childVariable+"=1"), t.TempDir()
	if job.Home != "" {
		cmd.Env, cmd.Dir = append(cmd.Env, "HOME="+job.Home, "XDG_CACHE_HOME="+job.Home, "LocalAppData="+job.Home), job.Home
	}
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), &stderr, time.Second
	output, err := cmd.Output()
	var results []childResult
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var result childResult
		if err := decoder.Decode(&result); err != nil {
			return results, err
		}
		results = append(results, result)
	}
	if err != nil {
		return results, fmt.Errorf("%w: %.600s", err, &stderr)
	}
	return results, nil
}
