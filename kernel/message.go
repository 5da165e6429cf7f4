package kernel

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
)

const protocolVersion = "5.4"

var (
	delimiter   = []byte("<IDS|MSG>")
	emptyObject = []byte("{}")
)

// message is a verified message from a client.
type message struct {
	kind     string
	session  string
	parentID string
	header   []byte // goes back untouched as the parent of every answer
	metadata []byte
	content  []byte
	buffers  [][]byte
	route    [][]byte // frames that proxies put before the delimiter
}

type header struct {
	ID       string `json:"msg_id"`
	Kind     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// wire signs and verifies messages.
type wire struct {
	hash    func() hash.Hash
	key     []byte
	session string
	sent    atomic.Uint64
	seen    sync.Map // the start of each accepted signature, against replays
}

func newWire(c connection) *wire {
	return &wire{hash: schemes[c.Scheme], key: []byte(c.Key), session: rand.Text()}
}

func (w *wire) sign(parts [][]byte) []byte {
	mac := hmac.New(w.hash, w.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// encode returns the frames of a message, and its id. parent may be nil.
func (w *wire) encode(prefix [][]byte, parent *message, kind string, content any) (frames [][]byte, id string) {
	return w.encodeWith(prefix, parent, kind, nil, content)
}

// encodeWith is encode with metadata, which may be nil.
func (w *wire) encodeWith(prefix [][]byte, parent *message, kind string, metadata, content any) (frames [][]byte, id string) {
	id = w.session + "_" + strconv.FormatUint(w.sent.Add(1), 10)
	date := time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")
	parts := [][]byte{
		format.JSON(header{id, kind, w.session, "kernel", date, protocolVersion}),
		emptyObject,
		emptyObject,
		format.JSON(content),
	}
	if parent != nil {
		parts[1] = parent.header
	}
	if metadata != nil {
		parts[2] = format.JSON(metadata)
	}
	return slices.Concat(prefix, [][]byte{delimiter, w.sign(parts)}, parts), id
}

// decode parses nothing until it has checked the signature.
func (w *wire) decode(frames [][]byte) (*message, error) {
	start := slices.IndexFunc(frames, func(f []byte) bool { return bytes.Equal(f, delimiter) })
	if start < 0 || len(frames) < start+6 {
		return nil, errors.New("it is not a Jupyter message")
	}
	signature, parts := frames[start+1], frames[start+2:start+6]
	if !hmac.Equal(signature, w.sign(parts)) {
		return nil, errors.New("it is not signed with the connection file's key")
	}
	if _, replayed := w.seen.LoadOrStore([32]byte(signature), struct{}{}); replayed {
		return nil, errors.New("it repeats an earlier message")
	}
	var own, parent struct {
		ID      string `json:"msg_id"`
		Kind    string `json:"msg_type"`
		Session string `json:"session"`
	}
	if json.Unmarshal(parts[0], &own) != nil || own.Kind == "" || json.Unmarshal(parts[1], &parent) != nil {
		return nil, errors.New("its header is malformed")
	}
	return &message{
		kind: own.Kind, session: own.Session, parentID: parent.ID,
		header: parts[0], metadata: parts[2], content: parts[3], buffers: frames[start+6:], route: frames[:start],
	}, nil
}
