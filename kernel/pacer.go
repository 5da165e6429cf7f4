package kernel

import (
	"context"
	"time"
)

// jupyter_server drops a cell's output once three seconds hold more than 3,000
// messages or 3,000,000 bytes of stream messages. Charging at least 1,000 bytes
// for any message makes that one budget, which burst, three seconds at the rate
// and the reserve stay below together.
const (
	messageCost = 1000
	paceBurst   = 1_100_000
	paceRate    = 500_000 // a second
	paceReserve = 300_000 // lets the last words of an interrupted cell through at once
)

// pacer is a token bucket. The zero value is full.
type pacer struct {
	spent float64
	at    time.Time
}

// admit waits until a message may be published. Once ctx has ended it no longer
// waits, and reports false when the reserve is used up too.
func (p *pacer) admit(ctx context.Context, kind string, frames [][]byte) bool {
	size := 0
	if kind == kindStream {
		for _, frame := range frames {
			size += len(frame)
		}
	}
	now := time.Now()
	p.spent = max(0, p.spent-paceRate*now.Sub(p.at).Seconds()) + float64(max(size, messageCost))
	p.at = now
	debt := p.spent - paceBurst
	if debt <= 0 {
		return true
	}
	select {
	case <-time.After(time.Duration(debt / paceRate * float64(time.Second))):
		return true
	case <-ctx.Done():
		return debt <= paceReserve
	}
}
