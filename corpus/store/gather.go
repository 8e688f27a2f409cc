package store

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"

	"github.com/fxamacker/cbor/v2"
)

// Mail that arrives out of order leaves each family's messages all over the packs, and whoever reads
// threads then opens every pack many times. So new families are gathered first, in one pass through a
// temporary file.

const (
	// minScattered is the fewest packs for which that is worth it.
	minScattered = 64
	// maxOpenings is how often, on average, a refresh may open each pack without it.
	maxOpenings = 3
)

// newFamily is a stale family that has never had a thread, so that only its roster says where its messages lie.
type newFamily struct {
	id int64
	roster
}

// gather repacks the new families, if they are scattered.
func (s *Store) gather(ctx context.Context) error {
	families, err := view(ctx, s, (*Tx).newFamilies)
	if err != nil || !areScattered(families) {
		return err
	}
	err = s.Write(ctx, (*Tx).gather)
	if _, inFile := errors.AsType[*os.PathError](err); inFile {
		slog.Warn("threading will be slower, for want of a temporary file", "cause", err)
		return nil
	}
	return err
}

func (tx *Tx) newFamilies() (families []newFamily, err error) {
	err = tx.each(func(rows *sql.Rows) error {
		var family newFamily
		var data sql.RawBytes
		if err := rows.Scan(&family.id, &data); err != nil {
			return err
		}
		err := decode(data, &family.roster)
		families = append(families, family)
		return err
	}, `SELECT id, members FROM families f WHERE stale AND NOT EXISTS (SELECT 1 FROM threads t WHERE t.family = f.id) ORDER BY id`)
	return families, err
}

// areScattered counts the packs that a refresh would open, a chunk at a time.
func areScattered(families []newFamily) bool {
	lastChunk, openings, size := map[int64]int{}, 0, 0
	for _, family := range families {
		chunk := 1 + size/chunkBytes
		for _, member := range family.Members {
			if size += member.Size; lastChunk[member.At.Pack] != chunk {
				lastChunk[member.At.Pack], openings = chunk, openings+1
			}
		}
	}
	return len(lastChunk) >= minScattered && openings > maxOpenings*len(lastChunk)
}

// spool holds encoded messages while they change packs.
type spool struct {
	file *os.File
	// at says where each moving message starts and ends in the file, by pack and slot.
	at map[int64][]extent
}

type extent struct {
	moves      bool
	start, end int64
}

func (tx *Tx) gather() error {
	families, err := tx.newFamilies()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp("", "errlore-")
	if err != nil {
		return err
	}
	// Where an open file can be deleted, not even a crash leaves the mail behind.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	s := spool{file: file, at: map[int64][]extent{}}
	for _, family := range families {
		for _, member := range family.Members {
			slots := s.at[member.At.Pack]
			slots = append(slots, make([]extent, max(0, member.At.Slot+1-len(slots)))...)
			slots[member.At.Slot].moves, s.at[member.At.Pack] = true, slots
		}
	}
	if err := s.fill(tx); err != nil {
		return err
	}
	return s.repack(tx, families)
}

// emptySlot is an encoded message with no fields.
var emptySlot = cbor.RawMessage{0xA0}

// fill takes the moving messages out of their packs.
func (s spool) fill(tx *Tx) error {
	out, size := bufio.NewWriterSize(s.file, packSize), int64(0)
	for _, id := range sortedKeys(s.at) {
		var slots []cbor.RawMessage
		if err := readPack(tx, id, &slots); err != nil {
			return err
		}
		staying := len(slots)
		for i := range min(len(slots), len(s.at[id])) {
			if at := &s.at[id][i]; at.moves {
				at.start, at.end = size, size+int64(len(slots[i]))
				_, _ = out.Write(slots[i]) // Flush reports it
				size, slots[i], staying = at.end, emptySlot, staying-1
			}
		}
		if err := tx.leave(id, slots, staying); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (tx *Tx) leave(id int64, slots []cbor.RawMessage, staying int) error {
	if staying == 0 {
		return tx.exec(`DELETE FROM packs WHERE id = $1`, id)
	}
	return tx.writePack(id, compress(slots))
}

// repack writes them to new packs, family by family.
func (s spool) repack(tx *Tx, families []newFamily) error {
	var slots []cbor.RawMessage
	id, size := tx.newID(), 0
	for _, family := range families {
		for i, member := range family.Members {
			if size >= packSize {
				if err := tx.writePack(id, compress(slots)); err != nil {
					return err
				}
				id, size, slots = tx.newID(), 0, nil
			}
			at := s.at[member.At.Pack][member.At.Slot]
			message := make(cbor.RawMessage, at.end-at.start)
			if _, err := s.file.ReadAt(message, at.start); err != nil {
				return err
			}
			family.Members[i].At = location{Pack: id, Slot: len(slots)}
			slots, size = append(slots, message), size+member.Size
		}
		err := tx.exec(`UPDATE families SET revision = revision + 1, members = $1 WHERE id = $2`, encode(family.roster), family.id)
		if err != nil {
			return err
		}
	}
	return tx.writePack(id, compress(slots))
}
