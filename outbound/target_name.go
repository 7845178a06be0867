package outbound

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const hidden = "xxxxx"

var (
	// mayBeSecret matches the parameters whose values are never stored or shown.
	mayBeSecret = regexp.MustCompile(`(?i)pass(w|phrase|$)|pwd|secret|token|auth($|oriz)|credential|signature|` +
		`(api|app|application|access|account|auth|client|consumer|functions?|licen[cs]e|master|private|session|shared|subscription).?key|` +
		`jwt|session.?id|^(key|sig|code|ticket)$`)
	// isCredential matches those of them that cannot be a part of the address, so that a new value is no new destination.
	isCredential = regexp.MustCompile(`(?i)^((\w+[-_.])*(password|passwd|passphrase|pwd)|(client[-_]?)?secret|` +
		`((access|auth|api|bearer)[-_]?)?token|authorization|(x-)?api[-_]?key|subscription[-_]?key|sig|signature)$`)
	valueDigest = regexp.MustCompile(`=` + hidden + `-[0-9a-f]{16}$`)
)

// publicName normalises a URL and removes its secrets, so that neither an equivalent URL nor a new password makes it a new destination.
// A value that may be either a secret or a part of the address is replaced by a digest.
func publicName(u url.URL) (name string, secrets *strings.Replacer, _ error) {
	var found []string
	if password, _ := u.User.Password(); password != "" {
		found = append(found, password, base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	u.User = nil
	u.Fragment = ""
	u.ForceQuery = false
	u.Path = cmp.Or(u.Path, "/")

	steps := strings.Split(u.EscapedPath(), "/")
	for i, step := range steps {
		if looksRandom(step) {
			digest, err := slowDigest(step, u.Host)
			if err != nil {
				return "", nil, err
			}
			plain, _ := url.PathUnescape(step) // EscapedPath is well-formed
			found, steps[i] = append(found, step, plain), hidden+digest
		}
	}
	u.RawPath = strings.Join(steps, "/")
	u.Path, _ = url.PathUnescape(u.RawPath)

	parameters := strings.Split(u.RawQuery, "&")
	for i, parameter := range parameters {
		key, value, _ := strings.Cut(parameter, "=")
		if value == "" || value == hidden || valueDigest.MatchString(parameter) || !mayBeSecret.MatchString(key) {
			continue
		}
		plain, _ := url.QueryUnescape(value)
		plain = cmp.Or(plain, value)
		found = append(found, value, plain)
		parameters[i] = key + "=" + hidden
		if !isCredential.MatchString(key) {
			digest, err := slowDigest(plain, u.Host+u.Path+"?"+key)
			if err != nil {
				return "", nil, err
			}
			parameters[i] += digest
		}
	}
	slices.Sort(parameters)
	u.RawQuery = strings.Join(parameters, "&")

	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range found {
		pairs = append(pairs, secret, hidden)
	}
	return u.String(), strings.NewReplacer(pairs...), nil
}

// slowDigest returns what follows the mask. It is slow, so that guessing the secret is too.
func slowDigest(secret, place string) (string, error) {
	const rounds = 100_000
	digest, err := pbkdf2.Key(sha256.New, secret, []byte("idocdb destination "+place), rounds, sha256.Size)
	return fmt.Sprintf("-%.8x", digest), err
}

var (
	uuid    = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	longRun = regexp.MustCompile(`[[:alnum:]]{20,}`)
	word    = regexp.MustCompile(`[0-9]+|[A-Z]*[a-z]+|[A-Z]+`)
)

// looksRandom reports whether a step of a path may be the secret of a webhook. Unlike a long name, that has only very short words.
func looksRandom(step string) bool {
	const averageWord = 4
	return uuid.MatchString(step) || slices.ContainsFunc(longRun.FindAllString(step, -1), func(run string) bool {
		return len(run) <= averageWord*len(word.FindAllString(run, -1))
	})
}

// realPath resolves the links in an absolute path, as far as it exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// isSameDestination reports whether a name in the outbox stands for a target's: a path that leads to the same folder, or the URL as
// storage format 1 wrote it, with less of it masked and no digests. It needs only the names, so it also serves a Target that wraps one of ours.
func isSameDestination(target, stored string) bool {
	if filepath.IsAbs(target) && filepath.IsAbs(stored) {
		return realPath(target) == realPath(stored)
	}
	old, err := url.Parse(stored)
	if err != nil || old.Host == "" || !strings.HasPrefix(target, old.Scheme+"://"+old.Host+"/") {
		return target == stored
	}
	masked, _, err := publicName(*old)
	return err == nil && slices.EqualFunc(strings.Split(target, "&"), strings.Split(masked, "&"), func(now, then string) bool {
		return now == then || valueDigest.ReplaceAllString(now, "="+hidden) == then
	})
}
