/* Where each function of described.c starts, with its description in r11. Every register that can
 * hold an argument is kept, so it serves for any prototype. */
    .text
    .globl described_entry
    .hidden described_entry
    .type described_entry, @function
described_entry:
    .cfi_startproc
    .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    mov %rsp, %rsi
    mov %r11, %rdi
    sub $128, %rsp
    .cfi_adjust_cfa_offset 128
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, 16 * \n(%rsp)
    .endr
    call described_call
    mov %rax, %r11
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups 16 * \n(%rsp), %xmm\n
    .endr
    add $128, %rsp
    .cfi_adjust_cfa_offset -128
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
    .cfi_endproc
    .size described_entry, . - described_entry

    .section .note.GNU-stack, "", @progbits
