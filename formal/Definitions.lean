/-!
# Definitions

Everything that the statements in `Theorems.lean` mean is defined here. Numbers are natural unless
they are marked `Int`, `/` rounds down, `^^^` is the nim-sum, and `d.testBit j` says that `d` has
the bit `2^j`.

## The rules

A code is the list of its digits, the leading one first. Kayles, `0.77`, is `[0, 7, 7]`.
-/

/-- A move takes `k` counters from the heap `n` and leaves non-empty, smaller heaps, its `parts`.
It may leave `j` of them if digit `k` has the bit `2^j`. Digits past the end of the code are 0. -/
def IsMove (code : List Nat) (n : Nat) (parts : List Nat) : Prop :=
  ∃ k, k + parts.sum = n ∧ (code.getD k 0).testBit parts.length ∧ ∀ a ∈ parts, 0 < a ∧ a < n

/-- The nim-sum of a list of values. -/
def nimSum (values : List Nat) : Nat := values.foldr (· ^^^ ·) 0

/-- Some move from the heap `n` leaves parts whose values under `G` have the nim-sum `v`. -/
def IsOption (code : List Nat) (G : Nat → Nat) (n v : Nat) : Prop :=
  ∃ parts, IsMove code n parts ∧ nimSum (parts.map G) = v

/-- `G` gives the Grundy values of the code: each `G n` is the least value that is no option. -/
def IsGrundy (code : List Nat) (G : Nat → Nat) : Prop :=
  ∀ n, ¬ IsOption code G n (G n) ∧ ∀ v < G n, IsOption code G n v

/-- From some heap `e` on, `G` has a period `p` with a saltus `s`, which may be 0. -/
def HasPeriod (G : Nat → Nat) : Prop :=
  ∃ (p e : Nat) (s : Int), 0 < p ∧ ∀ n, e ≤ n → (G (n + p) : Int) = G n + s

/-! ## The closed form of `c.0` -/

/-- The plain value of the heap `8q + r` is `4q + c(r)`, with `c = (−2, 0, 1, 2, 3, 5, 4, 3)`.
Subtraction stops at 0, so the empty heap has the plain value 0. -/
def plain (n : Nat) : Nat := 4 * (n / 8) + [0, 2, 3, 4, 5, 7, 6, 5].getD (n % 8) 0 - 2

/-- A link is a heap whose value differs from its plain value by more than the lowest bit. -/
abbrev IsLink (G : Nat → Nat) (n : Nat) : Prop := G n / 2 ≠ plain n / 2

/-- `m` is the last link before the heap `n`. -/
def IsLastLink (G : Nat → Nat) (m n : Nat) : Prop :=
  IsLink G m ∧ m < n ∧ ∀ a, m < a → a < n → ¬ IsLink G a

/-- From bit 2 on, bit `k` is a twisting bit unless the heap `2^(k+1) − 3` is a link. -/
abbrev IsTwisting (G : Nat → Nat) (k : Nat) : Prop := 2 ≤ k ∧ ¬ IsLink G (2 ^ (k + 1) - 3)

/-- The value `v`, with its lowest bit flipped if it has an odd number of twisting bits.
Every bit `k` of `v` has `k < v`, so the count misses none. -/
def twist (G : Nat → Nat) (v : Nat) : Nat :=
  v ^^^ ((List.range v).countP fun k => v.testBit k ∧ IsTwisting G k) % 2
