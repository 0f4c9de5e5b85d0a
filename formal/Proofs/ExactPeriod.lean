import Proofs.Evaluator

/-! The theorem of Guy and Smith, for any number of parts. Every move from a large heap leaves a
large part. Adding a period to that part, or taking one from it, matches the moves from `n` with
those from `n + p`. -/

variable {code : List Nat} {G : Nat → Nat}

theorem sum_le_length_mul {bound : Nat} {l : List Nat} (h : ∀ a ∈ l, a ≤ bound) :
    l.sum ≤ l.length * bound := by
  induction l with
  | nil => simp
  | cons a l ih =>
    rw [List.forall_mem_cons] at h
    have := ih h.2
    simp only [List.sum_cons, List.length_cons, Nat.succ_mul]
    omega

theorem IsMove.large_part {n h t size : Nat} {parts : List Nat} (move : IsMove code n parts)
    (length : code.length ≤ t + 1) (digits : ∀ d ∈ code, d < 2 ^ (h + 1))
    (large : h * size + t < n) : ∃ a ∈ parts, size < a ∧ a < n := by
  obtain ⟨k, sum, digit, sizes⟩ := move
  have hk := lt_length_of_testBit digit
  have few : parts.length < h + 1 := by
    apply (Nat.pow_lt_pow_iff_right (a := 2) (by omega)).1
    exact Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit digit) (digits _ (by simp [hk]))
  apply Classical.byContradiction
  intro none
  have := sum_le_length_mul fun a ha => Nat.le_of_not_lt fun h => none ⟨a, ha, h, (sizes a ha).2⟩
  have := Nat.mul_le_mul_right size (Nat.le_of_lt_succ few)
  omega

/-- A part may change its size along with the heap, if it keeps its value. -/
theorem IsMove.resize {n n' a b : Nat} {parts : List Nat} (move : IsMove code n parts)
    (ha : a ∈ parts) (hb : 0 < b) (size : n' + a = n + b) (value : G b = G a) :
    IsOption code G n' (nimSum (parts.map G)) := by
  obtain ⟨k, sum, digit, sizes⟩ := move
  have := sizes a ha
  obtain ⟨before, after, rfl⟩ := List.append_of_mem ha
  simp only [List.sum_append, List.sum_cons] at sum
  refine ⟨before ++ b :: after, ⟨k, by simp; omega, by simpa using digit, ?_⟩, by simp [value]⟩
  simp only [List.mem_append, List.mem_cons] at sizes ⊢
  rintro c (hc | rfl | hc)
  · have := le_sum_of_mem hc
    exact ⟨(sizes c (.inl hc)).1, by omega⟩
  · omega
  · have := le_sum_of_mem hc
    exact ⟨(sizes c (.inr (.inr hc))).1, by omega⟩

theorem IsGrundy.period {h t p e : Nat} (hG : IsGrundy code G) (parts : 1 ≤ h)
    (length : code.length ≤ t + 1) (digits : ∀ d ∈ code, d < 2 ^ (h + 1))
    (window : ∀ n, e ≤ n → n + p < h * (max e 1 + p) + t → G (n + p) = G n) :
    ∀ n, e ≤ n → G (n + p) = G n := by
  intro n
  induction n using Nat.strongRecOn with | _ n ih
  intro hn
  by_cases inside : n + p < h * (max e 1 + p) + t
  · exact window n hn inside
  obtain ⟨size, hsize⟩ : ∃ size, max e 1 = size + 1 := ⟨max e 1 - 1, by omega⟩
  rw [hsize, Nat.mul_add, Nat.mul_add] at inside
  refine IsMex.unique (hG _) (hG _) fun v => ⟨?_, ?_⟩ <;> rintro ⟨_, move, rfl⟩
  · obtain ⟨a, ha, _, _⟩ :=
      move.large_part (size := size + p) length digits (by rw [Nat.mul_add]; omega)
    obtain ⟨b, rfl⟩ : ∃ b, a = b + p := ⟨a - p, by omega⟩
    exact move.resize ha (by omega) (by omega) (ih b (by omega) (by omega)).symm
  · have := Nat.le_mul_of_pos_left p parts
    obtain ⟨a, ha, _, _⟩ := move.large_part (size := size) length digits (by omega)
    exact move.resize ha (by omega) (by omega) (ih a (by omega) (by omega))
