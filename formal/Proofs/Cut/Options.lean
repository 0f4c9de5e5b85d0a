import Proofs.Cut.Blocks

/-! What the induction knows about the heaps below `n`, and the options of `n` that follow.
Here `H` is the sequence of values with the twist undone. -/

/-- The untwisted values below `n` have the closed form, and `m` is their last link. -/
structure Regular (H : Nat → Nat) (n m : Nat) : Prop where
  bounds : 9 ≤ n ∧ 4 ≤ plain m ∧ m < n ∧ m % 2 = 1
  link : H m / 2 ≠ plain m / 2
  small : ∀ a ∈ smallHeaps, H a = firstValue a
  even : ∀ a < n, a % 2 = 0 → H a = plain a
  /-- The other links come before `m`, and in lower blocks. -/
  recent : ∀ a < n, a ≠ m → m < a ∨ plain m / 4 ≤ plain a / 4 → H a = plain a
  /-- Seen from the block of its value, a heap is a source or comes late. -/
  placed : ∀ a < n, ∃ (q x : Nat) (h : Int),
    x < 4 ∧ H a = 4 * q + x ∧ (a : Int) = 8 * q + h ∧ ((x, h) ∈ sources ∨ 15 ≤ h) ∧ (h = 0 → a = 0)
  /-- The plain value of each odd heap has been taken, but for the pending one. -/
  taken : ∀ a < n, a % 2 = 1 → a ≠ m → ∃ b < n, b % 2 = 1 ∧ H b = plain a

variable {H : Nat → Nat} {n m q x : Nat} {h : Int}

namespace Regular

theorem not_reaches_plain (R : Regular H n m) : ¬ Reaches H n (plain n) := by
  rintro ⟨a, b, c, _, _, sum, value⟩
  obtain ⟨q, x, h, mem, size⟩ := exists_place (a := n) (by omega)
  obtain ⟨qa, xa, ha, lowA, valueA, sizeA, sourceA, emptyA⟩ := R.placed a (by omega)
  obtain ⟨qb, xb, hb, lowB, valueB, sizeB, sourceB, emptyB⟩ := R.placed b (by omega)
  obtain ⟨qc, xc, hc, lowC, valueC, sizeC, sourceC, -⟩ := R.placed c (by omega)
  rw [valueA, valueB, valueC, xor_blocks lowA lowB, xor_blocks (xor_lt_four lowA lowB) lowC,
    plain_at mem size] at value
  have := xor_lt_four (xor_lt_four lowA lowB) lowC
  have := block_bounds mem
  obtain rfl : x = xa ^^^ xb ^^^ xc := by omega
  obtain ⟨first, _⟩ := exists_carries qa qb
  obtain ⟨second, _⟩ := exists_carries (qa ^^^ qb) qc
  have places : h = ha + hb + hc + 16 * (first + second) := by omega
  have least : ∀ {x h}, (x, h) ∈ sources ∨ 15 ≤ h → -3 ≤ h :=
    fun source => source.elim (source_bounds _) (by omega)
  have := least sourceA
  have := least sourceB
  have := least sourceC
  have never := no_plain_sum
    _ (sourceA.resolve_right (by omega)) (by simp; omega)
    _ (sourceB.resolve_right (by omega)) (by simp; omega) _ (sourceC.resolve_right (by omega))
  obtain rfl | rfl : h = ha + hb + hc ∨ h = ha + hb + hc + 16 := by omega
  · exact never.1 mem
  · exact never.2 mem

/-- The parts `(a, b, b)` reach the value of an earlier heap `a` of the same parity. -/
theorem reaches_earlier (R : Regular H n m) {a : Nat} (earlier : a < n) (parity : a % 2 = n % 2) :
    Reaches H n (H a) :=
  have := R.bounds
  ⟨(n - a) / 2, (n - a) / 2, a, by omega, by omega, by omega, by simp⟩

theorem reaches_near (R : Regular H n m) {place : Int} {usable : Int → Prop}
    (move : HasNearMove x place usable) (positive : 0 < q) (size : (n : Int) = 8 * q + place)
    (intact : ∀ a < n, ∀ h, usable h → (a : Int) = 8 * q + h → plain a / 4 = q → H a = plain a) :
    Reaches H n (4 * q + x) := by
  obtain ⟨⟨y, h⟩, mem, use, b, smallB, _, c, smallC, sum, rfl⟩ := move
  have bounds := block_bounds mem
  obtain ⟨a, sizeA⟩ : ∃ a : Nat, (a : Int) = 8 * q + h := ⟨(8 * q + h).toNat, by omega⟩
  have value := plain_at mem sizeA
  refine ⟨a, b, c, by omega, by omega, by omega, ?_⟩
  rw [intact a (by omega) h use sizeA (by omega), value, R.small b smallB, R.small c smallC,
    Nat.xor_assoc, Nat.xor_assoc]
  simpa using xor_blocks (q := q) (r := 0) bounds.1
    (xor_lt_four (small_bounds b smallB).2 (small_bounds c smallC).2)

/-- Two even heaps from blocks that share no bit, and the heap `c`. -/
theorem reaches_split (R : Regular H n m) {a b c : Nat} (_ : 0 < a) (_ : 0 < b) (sum : a + b = q)
    (disjoint : a ^^^ b = q) (small : c ∈ smallHeaps) (size : n + 4 = 8 * q + c) :
    Reaches H n (4 * q + firstValue c) := by
  have value : ∀ a, 0 < a → a < q → H (8 * a - 2) = 4 * a + 0 := fun a _ _ => by
    rw [R.even _ (by omega) (by omega), plain_at (x := 0) (h := -2) (q := a) (by decide) (by omega)]
  refine ⟨8 * a - 2, 8 * b - 2, c, by omega, by omega, by omega, ?_⟩
  rw [value a (by omega) (by omega), value b (by omega) (by omega), R.small c small,
    xor_blocks (by omega) (by omega), disjoint]
  simpa using xor_blocks (q := q) (r := 0) (x := 0) (by omega) (small_bounds c small).2

/-- Every value up to the partner of `plain n` is an option, with three exceptions: `plain n`
itself, the pending value, and the partner at the first heap with a new bit. -/
theorem reaches_lower (R : Regular H n m) {v : Nat} (other : v ≠ plain n)
    (lower : v / 2 ≤ plain n / 2) :
    Reaches H n v ∨ n % 2 = 1 ∧ v = plain m ∨
      ∃ j, n + 3 = 8 * 2 ^ j ∧ v = 4 * 2 ^ j ∨ n + 2 = 8 * 2 ^ j ∧ m + 1 = n ∧ v = 4 * 2 ^ j + 1 := by
  have bounds := R.bounds
  obtain ⟨⟨x, h⟩, mem, low, parity⟩ := exists_place_of_parity (v % 4) (by omega) (n % 2) (by omega)
  obtain ⟨q, rfl⟩ : ∃ q, v = 4 * q + x := ⟨v / 4, by omega⟩
  have := block_bounds mem
  by_cases absent : 8 * q + h ≤ 0
  · obtain rfl : q = 0 := by omega
    obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ : x = 0 ∧ h = -2 ∨ x = 1 ∧ h = -3 := by
      have := mem_block.1 mem
      omega
    · exact .inl (R.small 0 (by decide) ▸ R.reaches_earlier (a := 0) (by omega) (by omega) :
        Reaches H n (firstValue 0))
    · exact .inl (R.small 5 (by decide) ▸ R.reaches_earlier (a := 5) (by omega) (by omega) :
        Reaches H n (firstValue 5))
  obtain ⟨a, size⟩ : ∃ a : Nat, (a : Int) = 8 * q + h := ⟨(8 * q + h).toNat, by omega⟩
  have value := plain_at mem size
  rcases Nat.lt_trichotomy a n with earlier | rfl | later
  · rw [← value]
    by_cases even : n % 2 = 0
    · exact .inl (R.even a earlier (by omega) ▸ R.reaches_earlier earlier (by omega))
    by_cases pending : a = m
    · exact .inr (.inl ⟨by omega, by rw [pending]⟩)
    obtain ⟨b, before, _, same⟩ := R.taken a earlier (by omega) pending
    exact .inl (same ▸ R.reaches_earlier before (by omega))
  · omega
  obtain ⟨r, y, own, memOwn, sizeOwn⟩ := exists_place (a := n) (by omega)
  have := block_bounds memOwn
  rw [plain_at memOwn sizeOwn] at lower
  obtain ⟨d, rfl⟩ : ∃ d, r = q + d := ⟨r - q, by omega⟩
  have positive : 0 < q := by omega
  obtain near | ⟨rfl, first⟩ :=
    lower_values _ memOwn _ mem d (by omega) (by omega) (by omega) (by omega)
  · exact .inl (R.reaches_near near positive (by omega) fun a ha _ _ _ _ => R.even a ha (by omega))
  obtain ⟨j, power⟩ | ⟨a, b, ha, hb, sum, disjoint⟩ := two_pow_or_split positive <;>
    obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := first
  · exact .inr (.inr ⟨j, .inl (by omega)⟩)
  · by_cases link : m + 1 = n
    · exact .inr (.inr ⟨j, .inr (by omega)⟩)
    exact .inl (R.reaches_near (place := -2) (usable := (· = -3)) (by decide) positive (by omega)
      fun a ha _ _ _ _ => R.recent a ha (by omega) (by omega))
  · exact .inl (R.reaches_split (c := 1) ha hb sum disjoint (by decide) (by omega))
  · exact .inl (R.reaches_split (c := 2) ha hb sum disjoint (by decide) (by omega))

/-- Before the late place, the pending value is an option, or is too high to be the mex. -/
theorem reaches_pending (R : Regular H n m) (odd : n % 2 = 1) (lower : plain m / 2 ≤ plain n / 2)
    (early : n < 8 * (plain m / 4) + latePlace (plain m % 4)) : Reaches H n (plain m) := by
  have bounds := R.bounds
  obtain ⟨q, x, h, mem, size⟩ := exists_place (a := m) (by omega)
  have := block_bounds mem
  have value := plain_at mem size
  rw [show plain m / 4 = q by omega, show plain m % 4 = x by omega] at early
  by_cases below : n < 8 * q
  · have := plain_at (a := n) (q := q - 1) (x := 3) (h := 7) (by decide) (by omega)
    omega
  have near := pending_values _ mem (by omega) (n - 8 * q) (by dsimp only; omega) (by omega) (by omega)
  exact value ▸ R.reaches_near near (by omega) (by omega)
    fun a ha _ _ _ _ => R.recent a ha (by omega) (by omega)

/-- After a link at `8q − 3`, with `q` a power of two, the pending value is an option from the late
place up to `16q − 3`. The parts lie in the blocks `q + M`, `M` and 0. -/
theorem reaches_far (R : Regular H n m) {j : Nat} (link : m + 3 = 8 * 2 ^ j) (odd : n % 2 = 1)
    (late : 8 * 2 ^ j + 17 ≤ n) (limit : n + 3 ≤ 16 * 2 ^ j) : Reaches H n (4 * 2 ^ j + 1) := by
  obtain ⟨⟨x, h⟩, memA, ⟨y, k⟩, memB, even, c, small, sum, low⟩ :=
    far_values ((n - 8 * 2 ^ j) % 16) (by omega) (by omega)
  have disjoint := @two_pow_xor j
  generalize 2 ^ j = q at *
  have boundsA := block_bounds memA
  have boundsB := block_bounds memB
  obtain ⟨M, _, size⟩ : ∃ M : Nat, 0 < M ∧ (n : Int) = 8 * q + 16 * M + h + k + c :=
    ⟨((n - 8 * q - h - k - c) / 16).toNat, by omega⟩
  clear sum
  obtain ⟨a, sizeA⟩ : ∃ a : Nat, (a : Int) = 8 * (q + M : Nat) + h :=
    ⟨(8 * (q + M) + h).toNat, by omega⟩
  obtain ⟨b, sizeB⟩ : ∃ b : Nat, (b : Int) = 8 * M + k := ⟨(8 * M + k).toNat, by omega⟩
  refine ⟨a, b, c, by omega, by omega, by omega, ?_⟩
  rw [R.recent a (by omega) (by omega) (by omega), R.even b (by omega) (by omega), R.small c small,
    plain_at memA sizeA, plain_at memB sizeB, xor_blocks boundsA.1 boundsB.1,
    ← disjoint (a := M) (by omega), Nat.xor_assoc q, Nat.xor_self, ← low]
  simpa using xor_blocks (q := q) (r := 0) (xor_lt_four boundsA.1 boundsB.1) (small_bounds c small).2

end Regular
