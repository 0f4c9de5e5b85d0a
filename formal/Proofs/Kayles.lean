import Proofs.ExactPeriod

/-! Kayles has the period 12 from heap 71. The kernel checks a table against the mex rule up to
heap 167, and the exact-period theorem does the rest.

The kernel would take over a minute to list the moves. So sets of values are held here as the bits
of a number, and the arithmetic is spelt with the functions that the kernel has built in. -/

variable {G : Nat → Nat} {n v : Nat}

theorem isOption_kayles (empty : G 0 = 0) : IsOption [0, 7, 7] G n v ↔
    ∃ k a b, (k = 1 ∨ k = 2) ∧ k + a + b = n ∧ G a ^^^ G b = v := by
  constructor
  · rintro ⟨parts, ⟨k, sum, digit, -⟩, rfl⟩
    have digits : ∀ k < 3, ∀ j < [0, 7, 7].getD k 0,
        ([0, 7, 7].getD k 0).testBit j → (k = 1 ∨ k = 2) ∧ j < 3 := by decide
    obtain ⟨hk, few⟩ := digits k (lt_length_of_testBit digit) _ (lt_of_testBit digit) digit
    rcases parts with _ | ⟨a, _ | ⟨b, _ | _⟩⟩ <;> simp at sum few
    · exact ⟨k, 0, 0, hk, by omega, by simp⟩
    · exact ⟨k, a, 0, hk, by omega, by simp [empty]⟩
    · exact ⟨k, a, b, hk, by omega, by simp⟩
    · omega
  · rintro ⟨k, a, b, hk, _, rfl⟩
    simpa using isOption_of_padded (code := [0, 7, 7]) (n := n) empty k [a, b] (by omega)
      (by rcases hk with rfl | rfl <;> simp +decide) (by simp; omega)

/-- The set of `G a ^^^ G (total - a)` for `a < count`. -/
noncomputable def pairValues (G : Nat → Nat) (total count : Nat) : Nat :=
  count.rec 0 fun a set => set.lor (Nat.pow 2 ((G a).xor (G (total.sub a))))

theorem testBit_pairValues {total count : Nat} :
    (pairValues G total count).testBit v ↔ ∃ a < count, G a ^^^ G (total - a) = v := by
  induction count with
  | zero => simp [show pairValues G total 0 = 0 from rfl]
  | succ count ih =>
    show (pairValues G total count ||| 2 ^ (G count ^^^ G (total - count))).testBit v ↔ _
    simp [Nat.exists_lt_succ_right, ih, Nat.testBit_two_pow]

/-- The set of the options of the heap `n` in Kayles. -/
noncomputable def kaylesOptions (G : Nat → Nat) (n : Nat) : Nat :=
  (pairValues G (n.sub 1) n).lor (pairValues G (n.sub 2) (n.sub 1))

theorem testBit_kaylesOptions (empty : G 0 = 0) :
    (kaylesOptions G n).testBit v ↔ IsOption [0, 7, 7] G n v := by
  show (pairValues G (n - 1) n ||| pairValues G (n - 2) (n - 1)).testBit v ↔ _
  simp only [isOption_kayles empty, Nat.testBit_or, Bool.or_eq_true, testBit_pairValues]
  constructor
  · rintro (⟨a, _, value⟩ | ⟨a, _, value⟩)
    · exact ⟨1, a, _, by omega, by omega, value⟩
    · exact ⟨2, a, _, by omega, by omega, value⟩
  · rintro ⟨k, a, b, rfl | rfl, _, rfl⟩
    · exact .inl ⟨a, by omega, by congr; omega⟩
    · exact .inr ⟨a, by omega, by congr; omega⟩

/-- The values of the heaps below 168, as hexadecimal digits with heap 0 on the right. -/
def kaylesTable (n : Nat) : Nat :=
  Nat.land 15 (Nat.shiftRight
    0x728127418214728127418214728127418214728127418214728127418214728127418214728127418214728127418214768127418214724127418214728127413214768127458214764123417214624123413210
    (Nat.mul 4 n))

theorem IsGrundy.kayles (hG : IsGrundy [0, 7, 7] G) :
    (∀ n, 71 ≤ n → G (n + 12) = G n) ∧ G (70 + 12) ≠ G 70 := by
  have obeys : ∀ n < 168, IsMex ((kaylesOptions kaylesTable n).testBit ·) (kaylesTable n) := by
    decide +kernel
  simp only [testBit_kaylesOptions (G := kaylesTable) (by decide)] at obeys
  have table := hG.eq_below obeys
  constructor
  · refine hG.period (h := 2) (t := 2) (by decide) (by decide) (by decide) fun n hn _ => ?_
    have repeats : ∀ n < 156, 71 ≤ n → kaylesTable (n + 12) = kaylesTable n := by decide +kernel
    rw [table _ (by omega), table _ (by omega), repeats n (by omega) hn]
  · rw [table _ (by omega), table _ (by omega)]
    decide
