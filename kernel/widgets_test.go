package kernel

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/kernel/internal/fake"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

func (c *client) sendWith(session, kind, metadata, content string, buffers ...string) (id string) {
	id = rand.Text()
	parts := []string{fmt.Sprintf(`{"msg_id":%q,"msg_type":%q,"session":%q}`, id, kind, session), "{}", metadata, content}
	c.sendFrames(c.shell, slices.Concat([]string{"<IDS|MSG>", signature(testKey, parts)}, parts, buffers))
	return id
}

// runCell runs a cell as an editor does, and returns what it published.
func (c *client) runCell(tab, cell, code string) []received {
	return c.untilIdle(c.sendWith(tab, "execute_request", fmt.Sprintf(`{"cellId":%q}`, cell), fmt.Sprintf(`{"code":%q,"allow_stdin":true}`, code)))
}

func (c *client) sendComm(comm, data string, buffers ...string) (id string) {
	return c.sendWith("", "comm_msg", "{}", fmt.Sprintf(`{"comm_id":%q,"data":%s}`, comm, data), buffers...)
}

func (c *client) slide(slider string, value any) (id string) {
	return c.sendComm(slider, fmt.Sprintf(`{"method":"update","state":{"value":%v},"buffer_paths":[]}`, value))
}

// settle returns all that is published until the requests so far have been
// served. A comm's work may outlast its idle status.
func (c *client) settle() (published []received) {
	last := c.send(c.shell, "comm_info_request", "{}")
	for {
		if got := c.receive(c.iopub); got.parent == last && got.String() == idle {
			return published
		} else if got.kind != "status" {
			published = append(published, got)
		}
	}
}

// opened returns the comm of the model of a class, and the message that opened it.
func (c *client) opened(published []received, class string) (string, received) {
	c.Helper()
	for _, msg := range published {
		if msg.kind == "comm_open" && strings.Contains(msg.content, `"_model_name":"`+class+`Model"`) {
			var content struct {
				ID string `json:"comm_id"`
			}
			_ = json.Unmarshal([]byte(msg.content), &content)
			return content.ID, msg
		}
	}
	c.Fatalf("no %s among %v", class, published)
	return "", received{}
}

func matching(published []received, text string) (n int) {
	for _, msg := range published {
		if strings.Contains(msg.String(), text) {
			n++
		}
	}
	return n
}

// pictures lists the binary buffers that were published.
func pictures(published []received) (buffers []string) {
	for _, msg := range published {
		buffers = append(buffers, msg.buffers...)
	}
	return buffers
}

func pictureOf(data string, scene *lang.Scene) lang.Bundle {
	return append(fake.Text("a figure"), lang.Content{MIME: "image/png", Data: []byte(data), Width: 4, Scene: scene})
}

// startPanel shows a slider that draws its value, fails at 7, and at 9 runs until it is stopped.
func startPanel(t *testing.T) (c *client, published []received, blocked chan struct{}) {
	c, blocked = start(t), make(chan struct{}, 1)
	c.fake.Custom = func(_ context.Context, out lang.Frontend) {
		bundle := fake.Text("controls")
		bundle[0].Panel = &lang.Panel{
			Controls: []lang.Control{{Kind: lang.IntSlider, Name: "k", Value: 1, Max: 9, Step: 1}},
			Run: func(ctx context.Context, values []float64, out lang.Frontend) error {
				switch values[0] {
				case 7:
					return errors.New("not seven")
				case 9:
					blocked <- struct{}{}
					<-ctx.Done()
					return errors.New("stopped")
				}
				out.Display(pictureOf(fmt.Sprint("\xff", values[0]), nil), "")
				return nil
			},
		}
		out.Display(bundle, "")
	}
	return c, c.runCell("tab", "A", "custom"), blocked
}

func TestPanelFollowsItsSlider(t *testing.T) {
	c, published, blocked := startPanel(t)
	slider, open := c.opened(published, "IntSlider")
	box, _ := c.opened(published, "VBox")
	shown := published[len(published)-1].String()
	if open.metadata != `{"version":"2.1.0"}` || !strings.Contains(shown, `"image/png":"/zE="`) || !strings.Contains(shown, `"model_id":"`+box) {
		t.Fatal(open.metadata, shown)
	}
	c.slide(slider, 7)
	if got := c.settle(); matching(got, `"evalue":"not seven"`) != 1 || matching(got, "echo_update") != 1 {
		t.Error(got)
	}

	id := c.slide(slider, 9)
	<-blocked
	c.untilIdle(id) // without which a widget sends nothing more
	c.slide(slider, 3)
	if got := c.settle(); !slices.Equal(pictures(got), []string{"\xff3"}) || matching(got, "stopped") != 0 {
		t.Error(got)
	}

	c.slide(slider, 9)
	<-blocked
	c.send(c.control, "interrupt_request", "{}")
	if got := c.settle(); matching(got, "stopped") != 1 {
		t.Error(got)
	}
}

func TestRunningACellAgainClosesItsWidgets(t *testing.T) {
	c, first, blocked := startPanel(t)
	slider, _ := c.opened(first, "IntSlider")
	c.slide(slider, 9)
	<-blocked
	again := c.runCell("tab", "A", "custom\nout after")
	if matching(again, "comm_close") != matching(first, "comm_open") {
		t.Error(first, again)
	}
	if i := slices.IndexFunc(again, func(r received) bool { return r.kind == "stream" }); again[i-1].kind != "display_data" || matching(again[i:], "model_id") != 1 {
		t.Error("the panel is not above the text:", again)
	}
	c.slide(slider, 2)
	if got := c.settle(); len(got) > 0 {
		t.Error(got)
	}
	deleted := c.untilIdle(c.sendWith("tab", "execute_request", `{"cellId":"B","deletedCells":["A"]}`, `{"code":"","allow_stdin":true}`))
	if matching(deleted, "comm_close") != matching(again, "comm_open") {
		t.Error(deleted)
	}
}

func TestSlowFirstRunShowsItsProgress(t *testing.T) {
	c, seen := start(t), make(chan struct{})
	c.fake.Custom = func(_ context.Context, out lang.Frontend) {
		out.Display(lang.Bundle{{MIME: "text/plain", Panel: &lang.Panel{Run: func(_ context.Context, _ []float64, out lang.Frontend) error {
			out.Display(fake.Text("half way"), "bar")
			<-seen
			out.Display(pictureOf("png", nil), "")
			return nil
		}}}}, "")
	}
	id := c.execute("custom", `"allow_stdin":true`)
	var early []received
	for matching(early, "model_id") == 0 {
		early = append(early, c.receive(c.iopub))
	}
	close(seen)
	if late := c.untilIdle(id); matching(early, "half way") != 1 || matching(late, "update_display_data") != 1 || len(pictures(late)) != 1 {
		t.Error(early, late)
	}
}

func TestBadCommMessagesAreDropped(t *testing.T) {
	c, published, _ := startPanel(t)
	slider, _ := c.opened(published, "IntSlider")
	for _, value := range []string{"10", "-1", "2.5", `"2"`, "null", "[2]", "true", "1e999"} {
		c.slide(slider, value)
	}
	for _, data := range []string{"null", "7", `{"method":"dance"}`, `{"method":"update"}`, `{"method":"update","state":[]}`, `{"method":"custom","state":{"value":2}}`} {
		c.sendComm(slider, data, "stray")
	}
	c.slide("unknown", 2)
	for _, kind := range []string{"comm_open", "comm_msg", "comm_close"} {
		for _, content := range []string{"", "{", "{}", "[]", `{"comm_id":7}`} {
			c.send(c.shell, kind, content)
		}
	}
	c.send(c.shell, "comm_open", fmt.Sprintf(`{"comm_id":%q,"target_name":"jupyter.widget.control"}`, slider))
	if got := c.settle(); len(got) > 0 {
		t.Error(got)
	}
	c.slide(slider, 2)
	if got := c.settle(); !slices.Equal(pictures(got), []string{"\xff2"}) {
		t.Error(got)
	}
}

func TestSceneTakesOverOnceItsScriptHasLoaded(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "saved.ipynb")
	notebook := `{"cells":[{"outputs":[{"data":{"application/vnd.jupyter.widget-view+json":{"model_id":"old"},"image/png":"QQ=="},"metadata":{}}]}]}`
	if err := os.WriteFile(saved, []byte(notebook), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JPY_SESSION_NAME", saved)
	c, selections := start(t), make(chan string, 9)
	c.fake.Custom = func(_ context.Context, out lang.Frontend) {
		out.Display(pictureOf("png", &lang.Scene{
			Description: []byte("{}"), Arrays: map[string][]byte{"x": []byte("xs")},
			Rows: 9, Selected: []byte{0, 0}, Select: func(bits []byte) { selections <- string(bits) },
		}), "")
	}
	published := c.runCell("tab", "A", "custom")
	canvas, open := c.opened(published, "Any")
	if _, box := c.opened(published, "VBox"); strings.Contains(box.content, canvas) ||
		!strings.Contains(open.content, `"buffer_paths":[["scene","arrays","x"],["selected"]]`) || !slices.Equal(open.buffers, []string{"xs", "\x00\x00"}) {
		t.Fatal(box, open)
	}
	c.sendComm(canvas, `{"method":"custom","content":"loaded"}`)
	const selects = `{"method":"update","state":{},"buffer_paths":[["selected"]]}`
	c.sendComm(canvas, selects)
	c.sendComm(canvas, selects, "too long")
	c.sendComm(canvas, selects, "\x05\x01")
	if got := c.settle(); matching(got, `"children":["IPY_MODEL_`+canvas) != 1 || len(selections) != 1 || <-selections != "\x05\x01" {
		t.Error(got)
	}

	c.send(c.shell, "comm_open", `{"comm_id":"reload","target_name":"jupyter.widget.control"}`)
	c.sendComm("reload", `{"method":"request_states"}`)
	got := c.settle()
	for _, want := range []string{`["` + canvas + `","state","selected"]`, `"old":{"model_module"`, `"data":{"image/png":"QQ=="}`} {
		if matching(got, want) != 1 || !slices.Contains(pictures(got), "\x05\x01") {
			t.Error("no", want, "in", got)
		}
	}
}

func TestUpdateOfAnOutputThatIsGoneDisplaysIt(t *testing.T) {
	c := start(t)
	for _, step := range [][4]string{
		{"tab", "A", "show id one", "display_data"},
		{"tab", "B", "update id two", "update_display_data"},
		{"tab", "A", "update id edited", "display_data"},
		{"tab", "A", "update id one\nclear\nupdate id two", "display_data clear_output display_data"},
		{"reloaded", "B", "update id one\nupdate id two", "display_data update_display_data"},
		{"tab", "C", "show bar working\nspend bar done", "display_data clear_output"},
		{"tab", "C", "out kept\nshow bar working\nspend bar done", "stream display_data update_display_data"},
		{"tab", "C", "show bar working\nclear\nspend bar done", "display_data clear_output"},
	} {
		var kinds []string
		for _, msg := range c.runCell(step[0], step[1], step[2])[2:] {
			kinds = append(kinds, msg.kind)
		}
		if got := strings.Join(kinds, " "); got != step[3] {
			t.Errorf("%q: got %s", step, got)
		}
	}
}
