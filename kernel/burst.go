package kernel

import (
	"encoding/json"
	"time"
)

// A longer pause than these ends a burst. Nobody reads an error and runs
// another cell within editorGap.
const (
	programGap = 50 * time.Millisecond
	editorGap  = 200 * time.Millisecond
	burstMax   = time.Second // the longest that an error is held back
)

// burst follows the cells that a client sends in one go, as for Run All. The
// protocol does not mark them, and the first can fail before the second has
// left the browser. So an error is held back until the cells stop arriving,
// and those that a busy server delays further are known by their time stamps.
type burst struct {
	failed  bool
	client  string
	arrived time.Time // when the latest cell came
	sent    time.Time // when an editor sent it, by its own clock; zero for a program
}

// add notes a cell, and reports whether it belongs to a burst that has failed.
func (b *burst) add(r *request) (failed bool) {
	sent := sentByEditor(r.message)
	gap := sent.Sub(b.sent)
	continues := !sent.IsZero() && r.client == b.client && gap >= 0 && gap < editorGap
	*b = burst{b.failed && continues, r.client, time.Now(), sent}
	return b.failed
}

// left returns how much longer the next cell of the burst may take.
func (b *burst) left() time.Duration {
	if b.sent.IsZero() {
		return programGap - time.Since(b.arrived)
	}
	return editorGap - time.Since(b.arrived)
}

// sentByEditor returns the time stamp of a request that names a notebook's cell.
func sentByEditor(m *message) time.Time {
	var metadata struct{ CellID string }
	var header struct{ Date time.Time }
	if json.Unmarshal(m.metadata, &metadata) != nil || metadata.CellID == "" || json.Unmarshal(m.header, &header) != nil {
		return time.Time{}
	}
	return header.Date
}
