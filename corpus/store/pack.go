package store

import (
	"fmt"
	"runtime"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/sync/errgroup"

	"errlore/corpus"
)

// packSize is how much text shares one compressed blob. Replies repeat each other, so neighbours
// compress several times better together than apart; a larger pack costs more to open for one message.
const packSize = 256 << 10

// location is where a message lies. It never moves: a removed message leaves an empty slot.
type location struct {
	_    struct{} `cbor:",toarray"`
	Pack int64
	Slot int
}

type pack struct {
	id       int64
	messages []corpus.Message
	// encoded holds the messages that nobody has asked for yet. A thread needs few of a pack's.
	encoded []cbor.RawMessage
	size    int
	changed bool
}

// packs holds the packs that one transaction has opened.
type packs struct {
	open    map[int64]*pack
	filling *pack
	read    int
}

func (p *packs) keep(opened *pack) *pack {
	if p.open == nil {
		p.open = map[int64]*pack{}
	}
	p.open[opened.id] = opened
	return opened
}

// pack returns a pack with all its messages decoded.
func (tx *Tx) pack(id int64) (*pack, error) {
	opened, err := tx.openPack(id)
	for slot := 0; err == nil && slot < len(opened.encoded); slot++ {
		err = opened.decode(slot)
	}
	if err != nil {
		return nil, err
	}
	opened.encoded = nil
	return opened, nil
}

func (tx *Tx) openPack(id int64) (*pack, error) {
	if opened := tx.packs.open[id]; opened != nil {
		return opened, nil
	}
	opened := &pack{id: id}
	if err := readPack(tx, id, &opened.encoded); err != nil {
		return nil, err
	}
	opened.messages = make([]corpus.Message, len(opened.encoded))
	tx.packs.read++
	return tx.packs.keep(opened), nil
}

func (p *pack) decode(slot int) error {
	if slot >= len(p.encoded) || p.encoded[slot] == nil {
		return nil
	}
	message := &p.messages[slot]
	if err := decode(p.encoded[slot], message); err != nil {
		return fmt.Errorf("read pack %d: %w", p.id, err)
	}
	if p.encoded[slot] = nil; message.ID != "" {
		message.InferKind()
	}
	return nil
}

func readPack(tx *Tx, id int64, slots *[]cbor.RawMessage) error {
	var data []byte
	err := tx.row(`SELECT data FROM packs WHERE id = $1`, id).Scan(&data)
	if err == nil {
		err = decompress(data, slots)
	}
	if err != nil {
		return fmt.Errorf("read pack %d: %w", id, err)
	}
	return nil
}

func (tx *Tx) writePack(id int64, data []byte) error {
	return tx.exec(`INSERT INTO packs VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET data = excluded.data`, id, data)
}

func (tx *Tx) message(at location) (corpus.Message, error) {
	opened, err := tx.openPack(at.Pack)
	if err == nil {
		err = opened.decode(at.Slot)
	}
	if err != nil {
		return corpus.Message{}, err
	}
	if at.Slot >= len(opened.messages) {
		return corpus.Message{}, fmt.Errorf("%w: pack %d has no slot %d", errDamaged, at.Pack, at.Slot)
	}
	return opened.messages[at.Slot], nil
}

func (tx *Tx) appendMessage(message corpus.Message) location {
	if tx.packs.filling == nil || tx.packs.filling.size >= packSize {
		tx.packs.filling = tx.packs.keep(&pack{id: tx.newID(), changed: true})
	}
	filling := tx.packs.filling
	filling.messages = append(filling.messages, message)
	filling.size += message.Size()
	return location{Pack: filling.id, Slot: len(filling.messages) - 1}
}

func (tx *Tx) setMessage(at location, message corpus.Message) error {
	if _, err := tx.message(at); err != nil {
		return err
	}
	opened, err := tx.pack(at.Pack)
	if err == nil {
		opened.messages[at.Slot], opened.changed = message, true
	}
	return err
}

// savePacks compresses the changed packs on all cores, and writes them.
func (tx *Tx) savePacks() error {
	var changed []*pack
	for _, id := range sortedKeys(tx.packs.open) {
		if opened := tx.packs.open[id]; opened.changed {
			changed = append(changed, opened)
		}
	}
	tx.packs = packs{}
	for i, data := range inParallel(changed, func(p *pack) []byte { return compress(p.messages) }) {
		if err := tx.writePack(changed[i].id, data); err != nil {
			return err
		}
	}
	return nil
}

// inParallel maps items on all cores.
func inParallel[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() error {
			results[i] = work(item)
			return nil
		})
	}
	_ = group.Wait() // no task fails
	return results
}
