import Proofs.Evaluator

/-! The moves of `c.0` and of `0.7f`. Add a counter to each heap of `0.7f`, empty ones included:
taking one counter becomes a cut into two, and taking two becomes a cut into three. -/

variable {G : Nat → Nat} {n v : Nat}

/-- The options of `c.0`. A cut into two has the empty heap for its third part. -/
def Reaches (G : Nat → Nat) (n v : Nat) : Prop :=
  ∃ a b c, 0 < a ∧ 0 < b ∧ a + b + c = n ∧ G a ^^^ G b ^^^ G c = v

/-- The values of `c.0` up to heap 8. -/
def firstValue (n : Nat) : Nat := [0, 0, 1, 2, 3, 1, 4, 3, 2].getD n 0

theorem IsGrundy.first_values (hG : IsGrundy [12] G) : ∀ n < 9, G n = firstValue n :=
  hG.eq_table firstValue 9 (by decide +kernel)

theorem isOption_cut (empty : G 0 = 0) : IsOption [12] G n v ↔ Reaches G n v := by
  constructor
  · rintro ⟨parts, ⟨k, sum, digit, sizes⟩, rfl⟩
    obtain rfl : k = 0 := by simpa using lt_length_of_testBit digit
    have : parts.length = 2 ∨ parts.length = 3 :=
      (by decide : ∀ j < 12, Nat.testBit 12 j → j = 2 ∨ j = 3) _ (lt_of_testBit digit) digit
    match parts, this with
    | [a, b], _ =>
      simp at sum sizes
      exact ⟨a, b, 0, by omega, by omega, by omega, by simp [empty]⟩
    | [a, b, c], _ =>
      simp at sum sizes
      exact ⟨a, b, c, by omega, by omega, by omega, by simp [Nat.xor_assoc]⟩
  · rintro ⟨a, b, c, _, _, _, rfl⟩
    by_cases hc : c = 0
    · exact ⟨[a, b], ⟨0, by simp; omega, by simp +decide, by simp; omega⟩, by simp [hc, empty]⟩
    · exact ⟨[a, b, c], ⟨0, by simp; omega, by simp +decide, by simp; omega⟩, by simp [Nat.xor_assoc]⟩

theorem isOption_7f (empty : G 0 = 0) (one : G 1 = 0) :
    IsOption [0, 7, 15] (fun a => G (a + 1)) n v ↔ Reaches G (n + 1) v := by
  constructor
  · rintro ⟨parts, ⟨k, sum, digit, -⟩, rfl⟩
    have digits : ∀ k < 3, ∀ j < [0, 7, 15].getD k 0,
        ([0, 7, 15].getD k 0).testBit j → 0 < k ∧ j ≤ k + 1 := by decide
    have hk : k < 3 := lt_length_of_testBit digit
    have few := digits k hk _ (lt_of_testBit digit) digit
    have third : G (k - 1) = 0 := by
      obtain rfl | rfl : k = 1 ∨ k = 2 := by omega
      all_goals assumption
    rcases parts with _ | ⟨a, _ | ⟨b, _ | ⟨c, _ | _⟩⟩⟩ <;> simp at sum few
    · exact ⟨1, 1, k - 1, by omega, by omega, by omega, by simp [third]⟩
    · exact ⟨a + 1, 1, k - 1, by omega, by omega, by omega, by simp [one, third]⟩
    · exact ⟨a + 1, b + 1, k - 1, by omega, by omega, by omega, by simp [third]⟩
    · exact ⟨a + 1, b + 1, c + 1, by omega, by omega, by omega, by simp [Nat.xor_assoc]⟩
    · omega
  · rintro ⟨_ | a, _ | b, c, _, _, _, rfl⟩ <;> try omega
    have padded := @isOption_of_padded [0, 7, 15] (fun a => G (a + 1)) n one
    cases c with
    | zero => simpa [empty] using padded 1 [a, b] (by omega) (by simp +decide) (by simp; omega)
    | succ c =>
      simpa [Nat.xor_assoc] using padded 2 [a, b, c] (by omega) (by simp +decide) (by simp; omega)

theorem IsGrundy.shift (hG : IsGrundy [12] G) : IsGrundy [0, 7, 15] fun n => G (n + 1) := by
  intro n
  have empty : G 0 = 0 := hG.first_values 0 (by omega)
  have one : G 1 = 0 := hG.first_values 1 (by omega)
  simpa only [isOption_7f empty one, isOption_cut empty] using hG (n + 1)
