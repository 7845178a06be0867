package pg

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Two logs are versions of each other if the bytes of one are the start of the other. All versions are one
// message, which describes the longest. A record is known by that message and its position.

// storedLog is a message that may be another version of a log.
type storedLog struct {
	id, size int64
	digest   record.Digest
	name     string
	record.Log
	encoding string
	isKnown  bool   // it has had this very version
	marks    []byte // in the place of this version's tail
}

// Joined is the result of JoinLog.
type Joined struct {
	// Recut, if set, says that nothing was done, since the stored log is read in another way. Open the input with that, and join it again.
	Recut    *record.Log
	Encoding string
	// HasNamesake says that the log is new, although a stored one has its name and its first line.
	HasNamesake bool
}

// JoinLog makes a log a version of the stored one, or else a new message, and sets its ID. Call it before the log is loaded.
func (db *DB) JoinLog(ctx context.Context, catalog *Catalog, m *codec.Message) (joined Joined, _ error) {
	marks, err := marksOf(m.Reader())
	if err != nil {
		return joined, err
	}
	err = db.retry(ctx, func(tx *transaction) {
		joined = logJoiner{tx, catalog, m, marks}.join()
		tx.exec("commit")
	})
	return joined, err
}

// logJoiner is one transaction of JoinLog.
type logJoiner struct {
	*transaction
	catalog *Catalog
	*codec.Message
	marks *marks
}

func (j logJoiner) join() Joined {
	logs := j.lockCandidates()
	versions := j.versionsAmong(logs)
	if len(versions) == 0 {
		j.queueFor(messageRows(j.Message.Message), `
			insert into idocdb.messages (`+messageColumns+`, received_at, marks)
			select `+messageColumns+`, coalesce(received_at, now()), $13 from `+messageArrays+` returning id`, j.marks.sums).into(&j.ID)
		isNamesake := func(log storedLog) bool { return log.name == storable(j.Name) && log.Start == j.Log.Start }
		return Joined{HasNamesake: slices.ContainsFunc(logs, isNamesake)}
	}
	longest := versions[len(versions)-1]
	// Another pattern would move the positions. Another encoding reads the same records anew, if the user names it.
	log, encoding := longest.Log, longest.encoding
	if j.Encoding != "" && j.Size >= longest.size {
		encoding = j.Style.Encoding
	}
	if longest.Mapping == "" {
		log = j.Log
	}
	if log.Mapping != j.Log.Mapping || log.Pattern != j.Log.Pattern || encoding != j.Style.Encoding {
		return Joined{Recut: &log, Encoding: cmp.Or(encoding, "UTF-8")}
	}
	j.ID = longest.id
	others := filter(versions, func(other storedLog) bool {
		return other.id != longest.id && other.Mapping == longest.Mapping && other.Pattern == longest.Pattern
	})
	j.queueExtend(longest, each(others, func(log storedLog) int64 { return log.id }))
	return Joined{}
}

// lockCandidates returns the logs that have the same first line, the shortest first. Until the transaction ends, no other is added.
func (j logJoiner) lockCandidates() (logs []storedLog) {
	starts := j.LogStarts()
	tail, offset := j.marks.tail()
	j.queue(beginWriting)
	j.queue(byIndex)
	j.queue(`set local synchronous_commit = off`) // the commit of its records flushes this one
	j.queue(noTimeouts)                           // a large log is compared within it
	j.queue(`select pg_advisory_xact_lock(hashtext('idocdb log'), uuid_hash($1))`, uuid(j.Log.Start))
	var log storedLog
	var style []byte
	var coder codec.Coder
	columns := []any{&log.id, &log.size, fromUUID(&log.digest), &log.name, fromUUID(&log.Start), &log.Mapping, &log.Pattern, &style, &log.isKnown, &log.marks}
	j.queue(`
		select id, size, digest, name, log, coalesce(mapping, ''), coalesce(pattern, ''), style,
			id = any(known), case when size >= $3 then substring(marks from $4::int + 1 for $5::int) end
		from (select array(select id from idocdb.messages where fingerprint = $2 union select message from idocdb.log_versions where fingerprint = $2) offset 0) k (known),
			lateral (select * from idocdb.messages where log = any($1) or id = any(known)) m
		order by size, id`, each(starts, uuid), uuid(j.Fingerprint), j.Size, offset, len(tail),
	).each(columns, func() {
		if parsed, err := coder.Style(style); err == nil { // export reports a damaged one
			log.encoding = parsed.Encoding
		}
		if m := j.catalog.Named(log.Mapping); m == nil || m.Records == nil {
			log.Mapping = "" // it was retired, and any mapping that cuts the log in the same way may take it over
		}
		if log.Mapping != "" || log.isKnown || log.Pattern == j.Log.Pattern {
			logs = append(logs, log)
		}
	})
	j.send()
	return logs
}

// versionsAmong returns the logs that this one starts with, and then one that starts with it.
func (j logJoiner) versionsAmong(logs []storedLog) (versions []storedLog) {
	body, hash, read := j.Reader(), sha256.New(), int64(0)
	for ; len(logs) > 0 && logs[0].size <= j.Size; logs = logs[1:] {
		start := j.Digest
		if log := logs[0]; log.size < j.Size {
			_, err := io.CopyN(hash, body, log.size-read)
			j.fail(err)
			start, read = record.Digest(hash.Sum(nil)), log.size
		}
		if start == logs[0].digest {
			versions = append(versions, logs[0])
		}
	}
	if i := slices.IndexFunc(logs, func(log storedLog) bool { return log.isKnown }); i >= 0 {
		return append(versions, logs[i])
	} else if len(versions) > 0 && versions[len(versions)-1].size == j.Size {
		return versions
	}
	// Each try reads an original, and all logs of a program may have the same first line.
	const maxTries = 10
	logs = filter(logs, func(log storedLog) bool { return j.marks.compare(log.marks) != disagrees })
	named := func(log storedLog) int {
		if log.name == storable(j.Name) {
			return 1
		}
		return 0
	}
	slices.SortFunc(logs, func(a, b storedLog) int {
		return cmp.Or(cmp.Compare(j.marks.compare(b.marks), j.marks.compare(a.marks)), cmp.Compare(named(b), named(a)), cmp.Compare(b.id, a.id))
	})
	for _, log := range logs[:min(len(logs), maxTries)] {
		if j.starts(log) {
			return append(versions, log)
		}
	}
	return versions
}

// starts reports whether a stored log starts with this one.
func (j logJoiner) starts(log storedLog) bool {
	var data, stored []byte
	body, part := j.Reader(), make([]byte, min(j.Size, ChunkSize))
	for chunk := int64(0); chunk*ChunkSize < j.Size; chunk++ {
		j.query(`select (select data from idocdb.originals where message = $1 and chunk = $2)`, log.id, chunk).into(&data)
		var err error
		if stored, err = decompress(stored, data); err != nil { // it is missing, or damaged as export reports
			return j.send() && j.startsRecords(log)
		}
		part = part[:min(j.Size-chunk*ChunkSize, ChunkSize)]
		_, err = io.ReadFull(body, part)
		if j.fail(err); !j.send() || !bytes.HasPrefix(stored, part) {
			return false
		}
	}
	return true
}

// startsRecords answers for a log without an original. Its marks check the whole lines, and its records a last line that is cut off.
// If that record was edited or deleted, nothing can tell, and the lines before it decide.
func (j logJoiner) startsRecords(log storedLog) bool {
	agreement := j.marks.compare(log.marks)
	if agreement == agrees || log.marks == nil || log.Mapping == "" || log.Pattern != j.Log.Pattern || log.encoding != j.Style.Encoding {
		return agreement != mayAgree
	}
	var last codec.RawDocument
	for raw, err := range j.RawDocuments() {
		if last = raw; err != nil {
			j.fail(err)
			return false
		}
	}
	m := j.catalog.Named(log.Mapping)
	var known, text string
	var position int
	var digest record.Digest
	j.query(`
		select d.position, d.digest, coalesce(`+recordColumn(m)+`, '') from idocdb.documents d join `+inSchema(m, m.Tables[0])+` t on _doc = d.id
		where d.message = $1 and d.position in ($2, $2::int + 1) order by 1`, log.id, last.Position,
	).each([]any{&position, fromUUID(&digest), &text}, func() {
		if (position == last.Position || known != "") && digest == record.Checksum([]byte(text)) {
			known += text
		}
	})
	return strings.HasPrefix(known, last.Text) || strings.HasPrefix(last.Text, known) && agreement != mayAgree
}

// recordColumn returns the column with the text of a log's records, in a table t.
func recordColumn(m *metadata.Mapping) string { return identifier("t", m.Tables[0].Columns[0].Name) }

// queueExtend makes this log a version of the longest stored one. If it is longer still, the load that follows adds the rest of the original.
func (j logJoiner) queueExtend(longest storedLog, others []int64) {
	const addVersions = `insert into idocdb.log_versions select fingerprint, $2 from idocdb.messages where id = any($1) on conflict do nothing`
	if longest.isKnown && longest.Mapping != "" && len(others) == 0 && (longest.size > j.Size || longest.marks != nil && longest.encoding == j.Style.Encoding) {
		return
	}
	// This waits for their loads, so the next statements see all that those stored.
	j.queue(`select from idocdb.messages where id = any($1) or id = $2 order by id for update`, others, longest.id)
	if longest.Mapping == "" {
		j.queue(`update idocdb.messages set (mapping, pattern, deleted, withheld) = ($2, $3, null, false) where id = $1`, longest.id, j.Log.Mapping, j.Log.Pattern)
	}
	if len(others) > 0 {
		j.queue(addVersions, others, longest.id)
		j.queueMergeLogs(others, longest.id)
	}
	if longest.size > j.Size {
		j.queue(`insert into idocdb.log_versions select $1, id from idocdb.messages where id = $2 on conflict do nothing`, uuid(j.Fingerprint), longest.id)
		return
	}
	if longest.size < j.Size {
		j.queue(addVersions, []int64{longest.id}, longest.id)
		j.queue(`delete from idocdb.originals where message = $1 and chunk >= $2`, longest.id, longest.size/ChunkSize)
	}
	j.queueFor(messageRows(j.Message.Message), `
		update idocdb.messages m set (`+messageColumns+`, received_at, marks) =
			(select `+messageColumns+`, case when a.size > m.size then now() else m.received_at end, $13::bytea from `+messageArrays+`)
		where id = $14`, j.marks.sums, longest.id)
}

// queueMergeLogs merges versions of a log that are messages of their own, as in an upgraded database. A record whose position
// is taken is a shorter one that was stored in addition to the complete record. It stays, and so does its message.
func (j logJoiner) queueMergeLogs(shorter []int64, longest int64) {
	j.queue(`
		update idocdb.documents set message = $2 where id in (
			select distinct on (position) id from idocdb.documents d
			where message = any($1) and not exists (select from idocdb.documents where (message, position) = ($2, d.position))
			order by position, size desc)`, shorter, longest)
	j.queue(`
		delete from idocdb.copies c
		where message = any($1) or message = $2 and (select message from idocdb.documents where id = c.document) = $2`, shorter, longest)
	j.queue(`delete from idocdb.rejects where message = any($1)`, shorter) // the load that follows finds them again
	j.queue(`update idocdb.log_versions set message = $2 where message = any($1)`, shorter, longest)
	j.queue(`
		update idocdb.messages set (deleted, withheld) = (
			select range_agg(deleted), bool_or(pruned or withheld) from idocdb.messages where id = any($1) or id = $2) where id = $2`, shorter, longest)
	j.queue(`update idocdb.messages set (log, fingerprint, marks, deleted) = (null, null, null, null) where id = any($1)`, shorter)
	j.queue(`
		with emptied as (
			delete from idocdb.messages m where id = any($1) and not exists (select from idocdb.documents where message = m.id) returning id)
		delete from idocdb.originals where message in (table emptied)`, shorter)
}

// marks has a checksum of a log up to the end of each line that is not empty, without the line end. So a version
// that ends with a whole line is recognized even when the original is gone, and some records with it.
type marks struct {
	sums    []byte
	hash    *xxhash.Digest
	isEnded bool // the last line has a line end
}

const (
	markSize = 4
	// Only the first million lines have marks. Without the original, logs that agree so far count as versions of one.
	maxMarksSize = 1_000_000 * markSize
)

func marksOf(log io.Reader) (*marks, error) {
	m := &marks{hash: xxhash.New(), isEnded: true}
	_, err := io.Copy(m, log)
	if !m.isEnded {
		m.add()
	}
	return m, err
}

func (m *marks) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0 && len(m.sums) < maxMarksSize; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			_, _ = m.hash.Write(rest) // it never fails
			m.isEnded = false
			break
		}
		if _, _ = m.hash.Write(rest[:end]); end > 0 || !m.isEnded {
			m.add()
		}
		_, _ = m.hash.Write(rest[end : end+1])
		rest, m.isEnded = rest[end+1:], true
	}
	return len(p), nil
}

func (m *marks) add() { m.sums = binary.BigEndian.AppendUint32(m.sums, uint32(m.hash.Sum64())) }

// tail returns the last two marks, and their offset.
func (m *marks) tail() (sums []byte, offset int) {
	offset = max(len(m.sums)-2*markSize, 0)
	return m.sums[offset:], offset
}

// agreement is how far the marks of a longer log show that it starts with this one.
type agreement int

const (
	disagrees agreement = iota
	mayAgree            // only its original can tell
	agreesBeforeLastLine
	agrees
)

// compare compares the tail with the marks that a longer log has at the same offset. Those are nil if it has no marks at all.
func (m *marks) compare(longer []byte) agreement {
	tail, offset := m.tail()
	switch {
	case longer == nil:
		return mayAgree
	case bytes.Equal(longer, tail):
		return agrees
	case m.isEnded || len(tail) > markSize && !bytes.HasPrefix(longer, tail[:markSize]):
		return disagrees
	case offset == 0: // all logs of a program may have the same first line
		return mayAgree
	}
	return agreesBeforeLastLine
}
